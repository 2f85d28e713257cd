#include "service/tools/cli/console.h"

#include <unistd.h>

namespace wary {

void say_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) say("Warning: {}", printable(warning));
}

void print_row(std::string_view label, std::string_view value) {
  fmt::print("{:<11}{}\n", label, value);
}

ProgressLine::~ProgressLine() {
  if (open_) std::fputc('\n', stderr);
}

void ProgressLine::show(std::string_view text) {
  open_ = isatty(STDERR_FILENO) != 0;
  std::fputs((open_ ? fmt::format("\r{}\x1b[K", text) : fmt::format("{}\n", text)).c_str(), stderr);
}

}  // namespace wary
