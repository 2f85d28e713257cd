// Text as people save it: any Unicode encoding, any line ending, any spacing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wary::importer {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Turns UTF-16 and UTF-32 (marked or not) into UTF-8. Drops a byte-order mark, and from the end,
// NULs and DOS's end-of-file mark. The result borrows from `bytes` or from `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage);

// The first 64 KB, decoded, without leading space. Any bytes will do.
std::string opening_text(std::string_view bytes);

// Reads each byte that is not UTF-8 as Windows-1252.
std::string valid_utf8(std::string_view text);

// Valid UTF-8 with control characters spelled \x1b or \u009b, cut between characters to
// `max_bytes`.
std::string printable(std::string_view text, std::size_t max_bytes = std::string::npos);

// A piece of a file, in quotes and short enough for a message.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);  // ASCII letters only.
bool same_ignoring_case(std::string_view a, std::string_view b);

// Spaces are ASCII's and the no-break space, which web pages leave in pasted text.
std::string_view trimmed(std::string_view text);
// Removes the next word from `text`. Empty when there is none.
std::string_view take_word(std::string_view& text);
// Removes the next line and its LF, CRLF or CR from `text`.
std::string_view take_line(std::string_view& text);

// The whole word, in any locale. Reals include each C library's spellings of NaN and infinity.
std::optional<double> parse_real(std::string_view word);
std::optional<std::int64_t> parse_integer(std::string_view word);

// Why `word` is not a number, for a message.
std::string not_a_number(std::string_view word);

// The reals of one file whose numbers are set apart by spaces. Exporters that follow the user's
// locale write 2,5 for 2.5.
class Decimals {
 public:
  // Throws ImportError, with the cause alone.
  double parse(std::string_view word);

 private:
  bool saw_point_ = false;
  std::string like_thousands_;  // The first number such as 1,250.
};

}  // namespace wary::importer
