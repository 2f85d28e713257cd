#include "service/tools/cli/console.h"

#include <unistd.h>

namespace wary {

void say_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) say("Warning: {}", printable(warning));
}

void print_row(std::string_view label, std::string_view value) {
  fmt::print("{:<11}{}\n", label, value);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte < 0x20 || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // UTF-8 for U+0080 to U+009F.
      shown += fmt::format("\\u{:04x}", next);
      ++i;
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

ProgressLine::~ProgressLine() {
  if (open_) std::fputc('\n', stderr);
}

void ProgressLine::show(std::string_view text) {
  open_ = isatty(STDERR_FILENO) != 0;
  std::fputs((open_ ? fmt::format("\r{}\x1b[K", text) : fmt::format("{}\n", text)).c_str(), stderr);
}

}  // namespace wary
