#pragma once

#include <optional>
#include <string>

namespace google::protobuf {
class Message;
}

namespace wary {

struct Difference {
  std::string field;  // Such as "moves.positions[7]".
  std::string left;   // A value in text format, or "absent".
  std::string right;
};

// Between two messages of one type, in the order of their fields. Numbers must match bit for bit.
// A tick's timings are left out, and so are fields that this build does not know.
std::optional<Difference> first_difference(const google::protobuf::Message& left,
                                           const google::protobuf::Message& right);

}  // namespace wary
