#include "service/base/text.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <unicode/utf8.h>

namespace wary {
namespace {

// `spell` gives what stands for a control character, or for a byte that is not UTF-8.
template <class Spell>
void append_escaped(std::string& out, std::string_view text, std::string_view special,
                    Spell spell) {
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.bytes == 0 || next.is_control()) {
      out += spell(next, static_cast<unsigned char>(text[0]));
    } else {
      if (special.find(text[0]) != std::string_view::npos) out += '\\';
      out += text.substr(0, next.bytes);
    }
    text.remove_prefix(std::max<std::size_t>(next.bytes, 1));
  }
}

std::string unicode_escape(Character character) {
  return fmt::format("\\u{:04x}", std::uint32_t{character.code});
}

}  // namespace

Character first_character(std::string_view text) {
  const std::size_t size = text.size();
  std::size_t bytes = 0;
  UChar32 code = 0;
  U8_NEXT(text, bytes, size, code);  // NOLINT(bugprone-inc-dec-in-conditions)
  return code < 0 ? Character{} : Character{static_cast<char32_t>(code), bytes};
}

std::string printable(std::string_view text, std::string_view special) {
  std::string out;
  append_escaped(out, text, special, [](Character character, unsigned char lead) {
    return character.bytes > 1 ? unicode_escape(character) : fmt::format("\\x{:02x}", lead);
  });
  return out;
}

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), kMaxNameBytes);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  return '"' + printable(text.substr(0, length), "\"\\") + (length < text.size() ? "\"..." : "\"");
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  append_escaped(out, text, "\"\\", [](Character character, unsigned char /*lead*/) {
    return character.bytes == 0 ? "\uFFFD" : unicode_escape(character);
  });
  out += '"';
}

std::string number_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  const bool whole = std::abs(number) < 1e15 && number == std::floor(number);
  return whole ? fmt::format("{:.0f}", number) : fmt::format("{:.7g}", number);
}

std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

}  // namespace wary
