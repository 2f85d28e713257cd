#include "geometry/import/text.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "geometry/import/input.h"

namespace wary::importer {
namespace {

using namespace std::string_view_literals;

constexpr char32_t kReplacement = 0xFFFD;

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

void append_utf8(char32_t code, std::string& out) {
  if (code > 0x10FFFF || is_surrogate(code)) code = kReplacement;
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  const int tails = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out.push_back(static_cast<char>((0xFF80 >> tails) | (code >> (6 * tails))));
  for (int i = tails - 1; i >= 0; --i) {
    out.push_back(static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F)));
  }
}

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u32string_view kFrom0x80 = U"€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
  return byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size >= 2 && size <= 4 && size <= text.size()) {
    char32_t code = lead & (0x7F >> size);
    bool valid = true;
    for (const char tail : text.substr(1, size - 1)) {
      valid = valid && (tail & 0xC0) == 0x80;
      code = code << 6 | (tail & 0x3F);
    }
    const char32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    if (valid && code >= least && code <= 0x10FFFF && !is_surrogate(code)) {
      text.remove_prefix(size);
      return code;
    }
  }
  text.remove_prefix(1);
  return from_windows_1252(lead);
}

struct Encoding {
  std::size_t unit_bytes = 1;
  bool big_endian = false;
};

// Without a mark, the zero bytes of a first ASCII character give the encoding away.
Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, true};
  if (bytes.size() < 4) return {};
  std::string zeros;
  for (const char byte : bytes.substr(0, 4)) zeros += byte == 0 ? '0' : 'x';
  if (zeros == "x000" || zeros == "000x") return {4, zeros[0] == '0'};
  if (zeros == "x0x0" || zeros == "0x0x") return {2, zeros[0] == '0'};
  return {};
}

std::string to_utf8(std::string_view bytes, Encoding encoding) {
  const std::size_t width = encoding.unit_bytes;
  if (bytes.size() % width != 0) fail("truncated: its UTF-{} text ends mid-character", 8 * width);
  const auto unit_at = [&](std::size_t at) {
    char32_t unit = 0;
    for (std::size_t i = 0; i < width && at < bytes.size(); ++i) {
      unit = unit << 8 |
             static_cast<unsigned char>(bytes[at + (encoding.big_endian ? i : width - 1 - i)]);
    }
    return unit;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    char32_t code = unit_at(at);
    if (code >> 10 == 0x36 && unit_at(at + width) >> 10 == 0x37) {
      at += width;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(at) & 0x3FF));
    }
    append_utf8(code, text);
  }
  return text;
}

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The length of the space that `text` starts with, or 0.
std::size_t leading_space(std::string_view text) {
  if (text.empty()) return 0;
  return is_space(text.front()) ? 1 : text.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 0;
}

std::string_view without_plus(std::string_view word) {
  return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  if (const Encoding encoding = encoding_of(bytes); encoding.unit_bytes > 1) {
    storage = to_utf8(bytes, encoding);
    bytes = storage;
  }
  while (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // DOS's end-of-file mark.
  return bytes;
}

std::string opening_text(std::string_view bytes) {
  bytes = bytes.substr(0, std::size_t{64} << 10);
  bytes.remove_suffix(bytes.size() % encoding_of(bytes).unit_bytes);
  std::string storage;
  return std::string(trimmed(decode_text(bytes, storage)));
}

std::string valid_utf8(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) append_utf8(take_character(text), out);
  return out;
}

std::string printable(std::string_view text, std::size_t max_bytes) {
  std::string out;
  while (!text.empty()) {
    const std::size_t before = out.size();
    const char32_t code = take_character(text);
    if (code < 0x20 || code == 0x7F) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
    } else if (code >= 0x80 && code < 0xA0) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_utf8(code, out);
    }
    if (out.size() > max_bytes) return out.substr(0, before);
  }
  return out;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  return fmt::format("\"{}{}\"", printable(text, kLongest), text.size() > kLongest ? "..." : "");
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = lower(c);
  return lowered;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::string_view take_word(std::string_view& text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  std::size_t size = 0;
  while (size < text.size() && leading_space(text.substr(size)) == 0) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

std::string_view take_line(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && text[size] != '\n' && text[size] != '\r') ++size;
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::optional<double> parse_real(std::string_view word) {
  word = without_plus(word);
  const char* const end = word.data() + word.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (stop != end) {
    const std::string_view rest(stop, end);  // Microsoft's C library wrote 1.#INF and 1.#QNAN.
    if (!rest.starts_with("#IN") && !rest.starts_with("#QNAN")) return std::nullopt;
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (error != std::errc::result_out_of_range) return value;
  const bool tiny = lower_case(word).find("e-") != std::string::npos;
  return tiny ? 0 : std::numeric_limits<double>::infinity();
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  word = without_plus(word);
  const char* const end = word.data() + word.size();
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

std::string not_a_number(std::string_view word) {
  if (word.empty()) return "a number is missing; the file may be truncated";
  const bool comma = word.find(',') != std::string_view::npos;
  return excerpt(word) + " is not a number" +
         (comma ? "; write decimals with a point, and put spaces between numbers" : "");
}

}  // namespace wary::importer
