// Why a call or a row is refused, in terms that any front end can pass on.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "service/base/text.h"

namespace wary {

// The numbers are gRPC's.
enum class StatusCode : std::uint8_t {
  kCancelled = 1,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kUnauthenticated = 16,
};

// Such as "NOT_FOUND".
const char* status_name(StatusCode code);

// Its message is "<field>: <reason>".
class Refusal : public std::runtime_error {
 public:
  Refusal(StatusCode code, const std::string& field, const std::string& reason);

  StatusCode code() const { return code_; }
  std::string_view field() const { return {what(), field_length_}; }

 private:
  StatusCode code_;
  std::size_t field_length_;
};

}  // namespace wary
