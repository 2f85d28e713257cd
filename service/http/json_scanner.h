// JSON's tokens, pulled one at a time by a reader that knows which to expect.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace wary::http {

// The reader adds the field's path.
struct JsonError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Each call skips white space first.
class JsonScanner {
 public:
  // `text` outlives it.
  explicit JsonScanner(std::string_view text) : text_(text) {}

  // Throws if the text is UTF-16.
  void skip_byte_order_mark();

  bool at_end() { return peek() == '\0' && at_ == text_.size(); }
  // The next byte, or 0 at the end.
  char peek();

  // Each moves on only if it returns true.
  bool take(char symbol);
  bool take(std::string_view literal);

  // A number or a literal, unchecked; empty if something else is next.
  std::string_view word();
  // Unescaped. It lasts until the next call.
  std::string_view string(const char* expected_instead);

  // Throws "expected <what>, not <what is next>".
  [[noreturn]] void expected(const std::string& what);

 private:
  std::string_view next_word();
  void unescape();
  char32_t hex_unit();
  [[noreturn]] void fail(const std::string& reason) const;

  std::string_view text_;
  std::size_t at_ = 0;
  std::string unescaped_;
};

}  // namespace wary::http
