#include "text.h"

#include <array>
#include <bit>
#include <vector>

#include <google/protobuf/message.h>

#include "wary/client.h"

namespace wary {
namespace {

constexpr std::array kCodeNames{
    "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
    "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
    "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
    "DATA_LOSS", "UNAUTHENTICATED"};

bool is_utf8(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    char32_t letter = lead & (0x7FU >> length);
    for (int i = 1; i < length; ++i) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      letter = letter << 6 | (text[at++] & 0x3F);
    }
    const bool surrogate = letter >= 0xD800 && letter <= 0xDFFF;
    if (letter < kLeastOfLength[length] || letter > 0x10FFFF || surrogate) return false;
  }
  return true;
}

}  // namespace

const char* client_v1::to_string(Code code) {
  const auto number = static_cast<std::size_t>(code);
  return number < kCodeNames.size() ? kCodeNames[number] : "UNKNOWN";
}

const char* client_v1::to_string(State state) {
  if (state == State::kConnecting) return "connecting";
  if (state == State::kSending) return "sending";
  return state == State::kReady ? "ready" : "refused";
}

namespace detail {

Error check_text(const google::protobuf::Message& message) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(message, &fields);
  for (const Field* field : fields) {
    const bool is_text = field->type() == Field::TYPE_STRING;
    if (!is_text && field->message_type() == nullptr) continue;
    const bool list = field->is_repeated();
    for (int row = 0; row < (list ? reflection.FieldSize(message, field) : 1); ++row) {
      Error error;
      if (!is_text) {
        error = check_text(list ? reflection.GetRepeatedMessage(message, field, row)
                                : reflection.GetMessage(message, field));
        if (error) error.message.insert(0, ".");
      } else if (!is_utf8(list ? reflection.GetRepeatedString(message, field, row)
                               : reflection.GetString(message, field))) {
        error = {Code::kInvalidArgument, ": is not UTF-8"};
      }
      if (!error) continue;
      const std::string place = list ? "[" + std::to_string(row) + "]" : "";
      return {error.code, std::string(field->name()).append(place).append(error.message)};
    }
  }
  return {};
}

std::string percent_encoded(std::string_view text) {
  constexpr std::string_view kPlain =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-._~";
  std::string out;
  for (const char letter : text) {
    if (kPlain.find(letter) != std::string_view::npos) {
      out += letter;
    } else {
      out += {'%', kPlain[(letter >> 4) & 15], kPlain[letter & 15]};
    }
  }
  return out;
}

Code code_named(std::string_view name) {
  for (std::size_t number = 0; number < kCodeNames.size(); ++number) {
    if (name == kCodeNames[number]) return static_cast<Code>(number);
  }
  return Code::kUnknown;
}

}  // namespace detail
}  // namespace wary
