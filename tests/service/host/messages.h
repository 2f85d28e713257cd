// Requests written as text, and a small level to send them about.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>

#include <google/protobuf/message.h>

#include "geometry/mesh.h"

namespace wary::test {

// Protobuf's text format. Converts to whichever message is wanted, and throws if it is not one.
class Text {
 public:
  explicit Text(std::string text) : text_(std::move(text)) {}

  template <class Message, class = typename Message::MessageLite>
  operator Message() const {
    return as<Message>();
  }

  template <class Message>
  Message as() const {
    Message message;
    parse_into(message);
    return message;
  }

 private:
  void parse_into(google::protobuf::Message& message) const;

  std::string text_;
};

// "INVALID_ARGUMENT time: ..." if `call` throws a Refusal, or else "OK".
std::string outcome(const std::function<void()>& call);

inline void add_xyz(google::protobuf::RepeatedField<float>* field, Vec3 v) {
  for (const float number : {v.x, v.y, v.z}) field->Add(number);
}

inline Vec3 xyz_at(const google::protobuf::RepeatedField<float>& field, int row) {
  return {field.Get(3 * row), field.Get(3 * row + 1), field.Get(3 * row + 2)};
}

// In Wary's frame: "ground" 100 m square; "wall" at x = 10 and "glass" at x = -10, from z = -3 to
// 3; and the part "door" at z = 10, from x = -1 to 1. All three are 3 m high.
LevelData yard();

}  // namespace wary::test
