// What NPCs whose orders depend on one another share, such as the followers of one leader.
//
// Each order holds its party, and a record of its own that the party knows of. In parallel phases
// an order reads its party and writes only that record. Once a tick, serially, each party reads its
// members' records and gives them their tasks. A party ends when the last order lets go of it.
#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "jobs/world/world.h"

namespace wary {

class Party {
 public:
  virtual ~Party() = default;

  virtual void meet(const World& world) = 0;
};

// A party's members, in the order that they joined.
template <class Member>
class Roster {
 public:
  // Serial. It is a member for as long as it keeps the record.
  std::shared_ptr<Member> join(Member record) {
    auto member = std::make_shared<Member>(std::move(record));
    members_.push_back(member);
    is_new_ = true;
    return member;
  }

  // Serial. Returns whether any has joined or left since the last call.
  bool call() {
    const auto has_left = [](const auto& member) { return member.use_count() == 1; };
    const bool has_any_left = std::erase_if(members_, has_left) > 0;
    return std::exchange(is_new_, false) || has_any_left;
  }

  std::span<const std::shared_ptr<Member>> members() const { return members_; }

 private:
  std::vector<std::shared_ptr<Member>> members_;
  bool is_new_ = false;
};

// One world's. All of it is serial.
class Parties {
 public:
  // The party of that kind about `subject`, which is its constructor's argument. `band` tells
  // several apart.
  template <class Kind>
  std::shared_ptr<Kind> find(EntityRef subject, EntityRef band = {}) {
    std::weak_ptr<Party>& known =
        parties_[{typeid(Kind), subject.slot, subject.generation, band.slot, band.generation}];
    if (const auto party = known.lock()) return std::static_pointer_cast<Kind>(party);
    auto party = std::make_shared<Kind>(subject);
    known = party;
    return party;
  }

  // No party knows of another, so their order is of no account.
  void meet(const World& world) {
    std::erase_if(parties_, [&](const auto& each) {
      const std::shared_ptr<Party> party = each.second.lock();
      if (party) party->meet(world);
      return !party;
    });
  }

 private:
  using Key = std::tuple<std::type_index, Slot, std::uint32_t, Slot, std::uint32_t>;

  std::map<Key, std::weak_ptr<Party>> parties_;
};

}  // namespace wary
