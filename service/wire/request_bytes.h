// A request as it arrived. Two bytes of it can parse to a hundred, so it is weighed first.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "service/wire/limits.h"

namespace google::protobuf {
class Descriptor;
class Message;
}  // namespace google::protobuf

namespace wary::wire {

// One message in protobuf's binary encoding, in pieces that may be cut anywhere.
using RequestBytes = std::span<const std::string_view>;

struct Weight {
  std::size_t sent = 0;        // Bytes on the wire.
  std::size_t parsed = 0;      // About what the message will hold once parsed.
  std::string world;           // Its field of that name, if it has one.
  std::uint64_t sequence = 0;  // Likewise.

  // The bytes, the message, and its rows as the jobs take them.
  std::size_t in_flight() const { return sent + 3 * parsed; }
};

// Looks at tags and lengths only, and allocates nothing for them. `type` is one of the API's.
// Throws Refusal for a request that is too large, as sent or as parsed.
Weight weigh(RequestBytes bytes, const google::protobuf::Descriptor& type,
             const ServerLimits& limits);

// Adds to what `message` holds. Throws Refusal.
void parse(RequestBytes bytes, google::protobuf::Message& message);

// The same for equal messages that have no maps, within one process. It copies nothing large.
std::uint64_t fingerprint(const google::protobuf::Message& message);

}  // namespace wary::wire
