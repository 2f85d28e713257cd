#pragma once

#include <string>
#include <string_view>

namespace wary {

// Refuses, before any work is done, a path that has another extension than `extension` (".png"),
// cannot be written, or is the file `input`. Errors call it `flag`.
void check_output(const std::string& path, std::string_view extension, const std::string& input,
                  std::string_view flag = "--output");

}  // namespace wary
