// Words for the person at the terminal. They go to standard error, so that standard output carries
// a command's result and nothing else.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "service/base/text.h"

namespace wary {

// One line.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  std::fputs((fmt::format(format, std::forward<Args>(args)...) + '\n').c_str(), stderr);
}

void say_warnings(const std::vector<std::string>& warnings);

// A line of a result, on standard output.
void print_row(std::string_view label, std::string_view value);

// A line of progress. On a terminal each replaces the one before; elsewhere they follow each other.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::string_view text);

 private:
  bool open_ = false;
};

}  // namespace wary
