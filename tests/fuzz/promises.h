// What any reply must keep to, whatever was asked. Each check throws std::logic_error.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "wary/v1/tick.pb.h"

namespace wary::test {

void require(bool holds, const std::string& promise);

// It fits, its numbers are finite, its enums have names, and its text is UTF-8.
void check_reply(const google::protobuf::Message& reply, std::size_t max_bytes);

// What a game that reads every reply believes of its world.
class Ledger {
 public:
  void note(const google::protobuf::RepeatedPtrField<v1::Profile>& profiles);
  void note(const v1::TickRequest& request, const v1::TickResponse& reply);

  // Unless a reply counted rejections that it did not list.
  bool is_exact() const { return exact_; }
  const std::set<std::uint64_t>& entities() const { return entities_; }

  // Against everyone's blackboards, when no changes are pending.
  void check(const v1::GetBlackboardsResponse& truth) const;

 private:
  using Contacts = std::map<std::tuple<std::uint64_t, std::string, std::uint64_t>, int>;

  void note(const google::protobuf::RepeatedPtrField<v1::Perception>& perceptions);
  void note(const v1::Changes& changes);
  void check(const v1::Moves& moves) const;

  std::set<std::uint64_t> entities_;
  Contacts current_;  // By owner, key and subject: the attitude.
  bool exact_ = true;
  bool some_are_quiet_ = false;
};

}  // namespace wary::test
