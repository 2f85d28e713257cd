// Text from clients and files, made safe to write; and numbers, for people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace wary {

// Of a name, key or tag.
inline constexpr std::size_t kMaxNameBytes = 256;

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  // 0: not UTF-8.

  // Whether a terminal or a reader of lines would act on it. The last two ranges end a line, or
  // turn the rest of it round.
  bool is_control() const {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
  }
};

// `text` is not empty.
Character first_character(std::string_view text);

// With control characters and bytes that are not UTF-8 spelled out, as \x1b or \u2028, and a
// backslash before each of `special`.
std::string printable(std::string_view text, std::string_view special = "");

// Printable, in double quotes, and cut short if it is longer than a name may be.
std::string quote(std::string_view text);

// With its quotes. A byte that is not UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text);

// With up to seven digits, and no exponent at everyday sizes.
std::string number_text(double number);

// "12,345".
std::string grouped(std::uint64_t number);

// "1 triangle", "12,345 triangles".
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace wary
