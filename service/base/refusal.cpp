#include "service/base/refusal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace wary {

const char* status_name(StatusCode code) {
  switch (code) {
    case StatusCode::kCancelled:
      return "CANCELLED";
    case StatusCode::kInvalidArgument:
      return "INVALID_ARGUMENT";
    case StatusCode::kDeadlineExceeded:
      return "DEADLINE_EXCEEDED";
    case StatusCode::kNotFound:
      return "NOT_FOUND";
    case StatusCode::kAlreadyExists:
      return "ALREADY_EXISTS";
    case StatusCode::kPermissionDenied:
      return "PERMISSION_DENIED";
    case StatusCode::kResourceExhausted:
      return "RESOURCE_EXHAUSTED";
    case StatusCode::kFailedPrecondition:
      return "FAILED_PRECONDITION";
    case StatusCode::kUnimplemented:
      return "UNIMPLEMENTED";
    case StatusCode::kUnavailable:
      return "UNAVAILABLE";
    case StatusCode::kUnauthenticated:
      return "UNAUTHENTICATED";
    case StatusCode::kInternal:
      break;
  }
  return "INTERNAL";
}

Refusal::Refusal(StatusCode code, const std::string& field, const std::string& reason)
    : std::runtime_error(field.empty() ? reason : field + ": " + reason),
      code_(code),
      field_length_(field.size()) {}

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), kMaxNameBytes);
  // Cutting inside a UTF-8 sequence would make the reply unparsable.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string result = "\"";
  for (const char character : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < 0x20 || byte == 0x7F) {
      constexpr std::string_view kDigits = "0123456789abcdef";
      result += {'\\', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
      continue;
    }
    if (character == '"' || character == '\\') result += '\\';
    result += character;
  }
  return result + (length < text.size() ? "\"..." : "\"");
}

std::string number_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  const bool whole = std::abs(number) < 1e15 && number == std::floor(number);
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), whole ? "%.0f" : "%.7g", number);
  return text.data();
}

}  // namespace wary
