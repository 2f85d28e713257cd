#pragma once

#include <string>
#include <string_view>

namespace wary {

// Refuses, before any work is done, a path that has another extension than `extension` (".png"),
// cannot be written, or is the file `input`.
void check_output(const std::string& path, std::string_view extension, const std::string& input);

}  // namespace wary
