#include "service/http/json_scanner.h"

#include <charconv>
#include <cstdint>

#include "service/base/refusal.h"
#include "service/base/text.h"

namespace wary::http {
namespace {

bool is_in_word(char c) {
  return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || (c >= 'a' && c <= 'z') ||
         (c >= 'A' && c <= 'Z');
}

void append_utf8(std::string& out, char32_t code) {
  const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned marker = following == 0 ? 0 : 0xFF80 >> following;
  out += static_cast<char>(marker | code >> 6 * following);
  for (int i = following - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

}  // namespace

void JsonScanner::skip_byte_order_mark() {
  if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") ||
      text_.substr(0, 2).find('\0') != std::string_view::npos) {
    throw JsonError("the body is not JSON in UTF-8; it may be UTF-16");
  }
}

char JsonScanner::peek() {
  for (; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    if (c != ' ' && c != '\n' && c != '\r' && c != '\t') return c;
  }
  return '\0';
}

bool JsonScanner::take(char symbol) {
  if (peek() != symbol) return false;
  ++at_;
  return true;
}

bool JsonScanner::take(std::string_view literal) {
  if (peek() != literal[0] || next_word() != literal) return false;
  at_ += literal.size();
  return true;
}

std::string_view JsonScanner::next_word() {
  peek();
  std::size_t end = at_;
  while (end < text_.size() && is_in_word(text_[end])) ++end;
  return text_.substr(at_, end - at_);
}

std::string_view JsonScanner::word() {
  const std::string_view found = next_word();
  at_ += found.size();
  return found;
}

std::string_view JsonScanner::string(const char* expected_instead) {
  if (!take('"')) expected(expected_instead);
  unescaped_.clear();
  while (at_ < text_.size()) {
    const Character next = first_character(text_.substr(at_));
    if (next.bytes == 0) fail("a string is not in UTF-8");
    if (next.code < 0x20) fail("a string holds a control character that is not escaped");
    at_ += next.bytes;
    if (next.code == '"') return unescaped_;
    if (next.code == '\\') {
      unescape();
    } else {
      unescaped_ += text_.substr(at_ - next.bytes, next.bytes);
    }
  }
  fail("the body ends inside a string");
}

void JsonScanner::unescape() {
  if (at_ == text_.size()) return;
  const char letter = text_[at_++];
  // \v is not JSON, but Godot writes it.
  if (const std::size_t i = std::string_view("\"\\/bfnrtv").find(letter); i != std::string::npos) {
    unescaped_ += "\"\\/\b\f\n\r\t\v"[i];
    return;
  }
  if (letter != 'u') fail("a string holds an unknown escape");
  char32_t code = hex_unit();
  if (code >= 0xD800 && code < 0xDC00 && text_.substr(at_).starts_with("\\u")) {
    at_ += 2;
    const char32_t low = hex_unit();
    if (low >= 0xDC00 && low < 0xE000) code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
  }
  if (code >= 0xD800 && code < 0xE000) fail("a string holds half a surrogate pair");
  append_utf8(unescaped_, code);
}

char32_t JsonScanner::hex_unit() {
  const std::string_view digits = text_.substr(at_, 4);
  std::uint16_t unit = 0;
  const char* const stop = std::from_chars(digits.begin(), digits.end(), unit, 16).ptr;
  if (stop - digits.begin() != 4) fail("\\u takes four hex digits");
  at_ += 4;
  return unit;
}

void JsonScanner::expected(const std::string& what) {
  if (at_end()) fail("expected " + what + ", but the body ends");
  std::string found = "a byte that is not ASCII";
  if (const std::string_view next = next_word(); !next.empty()) {
    found = quote(next);
  } else if (peek() == '"' || peek() == '[' || peek() == '{') {
    found = peek() == '"' ? "a string" : peek() == '[' ? "a list" : "an object";
  } else if (static_cast<unsigned char>(peek()) < 0x80) {
    found = quote(text_.substr(at_, 1));
  }
  fail("expected " + what + ", not " + found);
}

void JsonScanner::fail(const std::string& reason) const {
  throw JsonError(reason + " (at byte " + std::to_string(at_) + ")");
}

}  // namespace wary::http
