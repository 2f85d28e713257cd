#include "geometry/import/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "geometry/import/input.h"

namespace wary::importer {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kReplacementCharacter = "\uFFFD";

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string to_utf8(std::string_view bytes, const std::string& charset) {
  if (bytes.size() > INT32_MAX) fail("holds over 2 GiB of {}; save it as UTF-8", charset);
  const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()), charset.c_str());
  if (text.isBogus()) throw std::bad_alloc();
  std::string utf8;
  text.toUTF8String(utf8);
  return utf8;
}

// ICU's name for the UTF-16 or UTF-32 that `bytes` start in, or nothing. Its guesses among the
// 8-bit charsets are not taken: a few names are too little to go on.
std::optional<std::string> wide_charset_of(std::string_view bytes) {
  constexpr int kNoEvidence = 10;  // ICU's confidence that any bytes at all are UTF-16.
  bytes = bytes.substr(0, 16);     // Binary data may follow a header of text.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (int i = 0; i < count && ucsdet_getConfidence(matches[i], &status) > kNoEvidence; ++i) {
    std::string name = ucsdet_getName(matches[i], &status);
    const bool certain = ucsdet_getConfidence(matches[i], &status) == 100;
    if (name.starts_with("UTF-16") || (name.starts_with("UTF-32") && certain)) return name;
  }
  return std::nullopt;
}

struct Character {
  UChar32 code;  // Negative if `bytes` are not UTF-8.
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  const std::size_t size = text.size();
  std::size_t end = 0;
  UChar32 code = 0;
  U8_NEXT(text, end, size, code);  // NOLINT(bugprone-inc-dec-in-conditions)
  const Character taken{code, text.substr(0, end)};
  text.remove_prefix(end);
  return taken;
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
  if (const std::optional<std::string> charset = wide_charset_of(bytes)) {
    const std::size_t unit_bytes = charset->starts_with("UTF-16") ? 2 : 4;
    if (bytes.size() % unit_bytes != 0) fail("truncated: its {} text ends mid-character", *charset);
    storage = to_utf8(bytes, *charset);
    bytes = storage;
  }
  while (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return bytes.substr(0, bytes.find_last_not_of("\0\x1A"sv) + 1);
}

std::string opening_text(std::string_view bytes) {
  std::string start(bytes.substr(0, std::size_t{64} << 10));
  start.append((4 - start.size() % 4) % 4, '\0');  // Whole characters, in any encoding.
  std::string storage;
  return std::string(trimmed(decode_text(start, storage)));
}

std::string valid_utf8(std::string_view text) {
  constexpr std::string_view kNotInWindows1252 = "\x81\x8D\x8F\x90\x9D";
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code >= 0) {
      out += bytes;
      continue;
    }
    for (const char& byte : bytes) {
      const bool known = kNotInWindows1252.find(byte) == std::string_view::npos;
      out += known ? to_utf8({&byte, 1}, "windows-1252") : std::string(kReplacementCharacter);
    }
  }
  return out;
}

std::string printable(std::string_view text, std::size_t max_bytes) {
  // Decoding never shortens, so nothing past the limit and one more character can show.
  if (text.size() > max_bytes) text = text.substr(0, max_bytes + U8_MAX_LENGTH);
  const std::string valid = valid_utf8(text);
  std::string out;
  for (text = valid; !text.empty();) {
    const std::size_t before = out.size();
    const auto [code, bytes] = take_character(text);
    if (code < 0x20 || code == 0x7F) {
      out += fmt::format("\\x{:02x}", code);
    } else if (code >= 0x80 && code < 0xA0) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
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
  return excerpt(word) + " is not a number" + (comma ? "; put spaces between numbers" : "");
}

double Decimals::parse(std::string_view word) {
  const std::size_t comma = word.find(',');
  std::optional<double> value;
  if (comma == std::string_view::npos) {
    value = parse_real(word);
    saw_point_ = saw_point_ || word.find('.') != std::string_view::npos;
  } else if (comma + 1 < word.size()) {  // "1, 2, 3" is a list.
    value = parse_real(std::string(word).replace(comma, 1, "."));
    const bool like_thousands = value && word.size() == comma + 4 && std::abs(*value) >= 1;
    if (like_thousands && like_thousands_.empty()) like_thousands_ = word;
  }
  if (!value) fail("{}", not_a_number(word));
  if (saw_point_ && !like_thousands_.empty()) {
    fail("the file has decimal points, so the comma in {} may separate thousands; remove it",
         excerpt(like_thousands_));
  }
  return *value;
}

}  // namespace wary::importer
