// Text that came from a client, made safe to write.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wary {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  // 0: not UTF-8.

  // Whether a terminal or a reader of lines would act on it.
  bool is_control() const {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
  }
};

// `text` is not empty.
inline Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < bytes) return {};
  char32_t code = lead & (0x7F >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return {};
    code = code << 6 | (next & 0x3F);
  }
  const bool overlong = (bytes == 3 && code < 0x800) || (bytes == 4 && code < 0x10000);
  if (overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return {};
  return {code, bytes};
}

// Writes control characters as \uXXXX, a backslash before each of `special`, and U+FFFD for each
// byte that is not UTF-8.
inline void append_escaped(std::string& out, std::string_view text, std::string_view special) {
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.bytes == 0) {
      out += "\xEF\xBF\xBD";
    } else if (next.is_control()) {
      out += "\\u";
      for (const int shift : {12, 8, 4, 0}) out += "0123456789abcdef"[next.code >> shift & 15];
    } else {
      if (special.find(text[0]) != std::string_view::npos) out += '\\';
      out += text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes == 0 ? 1 : next.bytes);
  }
}

inline void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  append_escaped(out, text, "\"\\");
  out += '"';
}

}  // namespace wary
