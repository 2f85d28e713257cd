#include "tests/service/host/messages.h"

#include <stdexcept>

#include <google/protobuf/text_format.h>

#include "service/base/refusal.h"
#include "tests/support/level_builder.h"

namespace wary::test {

void Text::parse_into(google::protobuf::Message& message) const {
  if (google::protobuf::TextFormat::ParseFromString(text_, &message)) return;
  throw std::invalid_argument("not a " + message.GetTypeName() + ": " + text_);
}

std::string outcome(const std::function<void()>& call) {
  try {
    call();
    return "OK";
  } catch (const Refusal& refusal) {
    return std::string(status_name(refusal.code())) + " " + refusal.what();
  }
}

LevelData yard() {
  LevelBuilder level;
  level.mesh("ground").ground();
  level.mesh("wall").wall({10, -3}, {10, 3});
  level.mesh("glass", {.see_through = true}).wall({-10, -3}, {-10, 3});
  level.part("door").wall({-1, 10}, {1, 10});
  return level;
}

}  // namespace wary::test
