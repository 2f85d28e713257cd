#include "tests/clients/cpp/skirmish.h"

#include <algorithm>
#include <cmath>

namespace wary::test {
namespace {

constexpr Id kSquad = 0;
constexpr Id kMostMembers = 12;
constexpr float kBodyRadius = 0.5;
constexpr float kEyesOverCentre = 0.7;
constexpr float kArms = 2.2;
constexpr float kFarArms = 3.3;
constexpr float kSight = 6.3;
constexpr float kNearSight = 4.3;

Perception sight(float range) {
  return {Sight{.range = range, .lose_range = range, .field_of_view = 360, .max_contacts = 256}};
}

Profile scout(float arms) {
  return {.name = "scout", .perceptions = {{Surroundings{arms}}, {Tracking{.range = 1000}}}};
}

std::string describe(const std::tuple<Id, std::string, Id>& contact) {
  const auto& [owner, key, subject] = contact;
  return std::to_string(subject) + " under " + key + " of " + std::to_string(owner);
}

}  // namespace

World Skirmish::world(int half_size) {
  const auto edge = static_cast<float>(half_size + 2);
  Mesh floor{"floor"};
  const int side = 2 * half_size + 4;
  for (int x = 0; x <= side; ++x) {
    for (int z = 0; z <= side; ++z) {
      floor.vertices.push_back({x - edge, 0, z - edge});
      const auto at = static_cast<std::uint32_t>(x * (side + 1) + z);
      const std::uint32_t across = at + side + 1;
      if (x == side || z == side) continue;
      floor.indices.insert(floor.indices.end(), {at, at + 1, across, across, at + 1, across + 1});
    }
  }
  const Mesh gate{.name = "gate",
                  .vertices = {{0, -1, -edge}, {0, -1, edge}, {0, 9, edge}, {0, 9, -edge}},
                  .indices = {0, 1, 2, 0, 2, 3},
                  .prefab = true};
  return {.name = "skirmish é",
          .level = {.name = "field", .meshes = {floor, gate}, .parts = {{"gate", "gate"}}},
          .profiles = {{.name = "guard", .perceptions = {{Surroundings{kArms}}, sight(kSight)}},
                       {.name = "squad", .body = {.intangible = true}}}};
}

// With 10 m² for each.
Skirmish::Skirmish(const Options& options, int npcs, unsigned seed)
    : half_size_(static_cast<int>(std::sqrt(npcs * 10) / 2)),
      random_(seed),
      client_(options, world(half_size_)),
      next_id_(npcs + 1) {
  client_.set_profile(scout(kArms));
  client_.spawn({.id = kSquad, .profile = "squad"});
  for (Id id = 1; id < next_id_; ++id) spawn(id);
}

Vec3 Skirmish::somewhere() {
  const auto along = [&] { return static_cast<float>(below(2 * half_size_)) - half_size_; };
  return {along() + 0.5F, 0, along()};
}

Id Skirmish::anyone() {
  const auto found = truth_.npcs.lower_bound(below(next_id_));
  return found == truth_.npcs.end() ? truth_.npcs.begin()->first : found->first;
}

void Skirmish::spawn(Id id) {
  Npc& npc = truth_.npcs[id] = {somewhere(), static_cast<int>(below(3)), below(4) == 0};
  if (id < kMostMembers && below(2) == 0) npc.squad = kSquad;
  client_.spawn({id, npc.scout ? "scout" : "guard", npc.team, npc.position, {}, npc.squad});
}

void Skirmish::despawn(Id id) {
  client_.despawn(id);
  truth_.npcs.erase(id);
  for (auto& [other, npc] : truth_.npcs) {
    if (npc.focus == id) npc.focus.reset();
  }
}

void Skirmish::change_one(Id id) {
  Npc& npc = truth_.npcs.at(id);
  switch (below(9)) {
    case 0:
      despawn(id);
      return spawn(id < kMostMembers || below(2) == 0 ? id : next_id_++);
    case 1:
      npc.team = static_cast<int>(below(3));
      return client_.update({.id = id, .team = npc.team});
    case 2:
      npc.scout = !npc.scout;
      npc.near_sighted = npc.numb = false;
      return client_.update({.id = id, .profile = npc.scout ? "scout" : "guard"});
    case 3:
      npc.near_sighted = true;
      return client_.update({.id = id, .perceptions = {sight(kNearSight)}});
    case 4:
      if (npc.scout) return;
      npc.numb = !npc.numb;
      if (npc.numb) return client_.update({.id = id, .drop_perceptions = {"surroundings"}});
      return client_.update({.id = id, .perceptions = {{Surroundings{kArms}}}});
    case 5:
      if (id >= kMostMembers) return;
      npc.squad = npc.squad ? std::nullopt : std::optional(kSquad);
      return client_.update({.id = id, .squad = npc.squad, .leave_squad = !npc.squad});
    case 6:
      npc.focus = anyone();
      if (npc.focus == id) npc.focus.reset();
      return client_.focus(id, npc.focus);
    default:
      npc.goal = below(4) == 0 ? std::nullopt : std::optional(somewhere());
      // Beyond the field, a goal is never reached.
      if (npc.goal) npc.goal->x += 10.0F * static_cast<float>(half_size_);
      client_.order(id, npc.goal ? Order(MoveTo{*npc.goal}) : Stop{},
                    Steering{.stop_if_blocked = true});
  }
}

void Skirmish::change_the_rules() {
  const std::size_t choice = below(12);
  if (choice == 0) {
    truth_.truce = !truth_.truce;
    client_.set_relation({0, 1, truth_.truce ? Attitude::kNeutral : Attitude::kEnemy});
  } else if (choice == 1) {
    truth_.far_arms = !truth_.far_arms;
    client_.set_profile(scout(truth_.far_arms ? kFarArms : kArms));
  } else if (choice == 2) {
    truth_.gate_shut = truth_.gate_exists = !truth_.gate_exists;
    truth_.gate_exists ? client_.set_part({"gate", "gate"}) : client_.remove_part("gate");
  } else if (choice == 3 && truth_.gate_exists) {
    truth_.gate_shut = !truth_.gate_shut;
    client_.set_part({.name = "gate", .enabled = truth_.gate_shut});
  }
}

void Skirmish::play() {
  change_the_rules();
  for (std::size_t count = 6 + truth_.npcs.size() / 100; count > 0; --count) change_one(anyone());
  for (auto& [id, npc] : truth_.npcs) {
    if (id % 5 == 0) continue;  // These stay where they spawned, and are never posed.
    const float limit = static_cast<float>(half_size_);
    npc.position.x = std::clamp(npc.position.x + below(3) - 1, 0.5F - limit, limit - 0.5F);
    if (below(4) == 0) npc.position.z = std::clamp(npc.position.z + below(3) - 1, -limit, limit);
    client_.pose(id, npc.position);
  }
  const double time = ++frames_ / 30.0;
  history_[time] = truth_;
  client_.tick(time);
}

bool Skirmish::listen() {
  const News& news = client_.poll();
  for (const Rejection& rejection : news.rejected) {
    complaint_ = "rejected in " + rejection.field + ": " + rejection.reason;
  }
  for (const Change& change : news.changes) hear(change);
  if (!news.time) return false;
  answered_time_ = *news.time;
  moves_ = news.moves;
  history_.erase(history_.begin(), history_.find(answered_time_));
  return true;
}

void Skirmish::hear(const Change& change) {
  const std::tuple contact(change.owner, change.key, change.subject);
  if (change.kind == ChangeKind::kGained && !gained_.insert(contact).second) {
    complaint_ = "gained twice: " + describe(contact);
  }
  if (change.kind == ChangeKind::kLost && gained_.erase(contact) == 0) {
    complaint_ = "lost and never gained: " + describe(contact);
  }
}

Skirmish::Contacts Skirmish::expected_of(const Truth& truth) {
  const std::vector<std::pair<Id, Npc>> npcs(truth.npcs.begin(), truth.npcs.end());
  Contacts contacts;
  for (const auto& [owner, self] : npcs) {
    const float arms = (self.scout && truth.far_arms ? kFarArms : kArms) + kBodyRadius;
    const float range = self.near_sighted ? kNearSight : self.scout ? 0 : kSight;
    for (const auto& [subject, other] : npcs) {
      const float dx = other.position.x - self.position.x;
      const float dz = other.position.z - self.position.z;
      const bool tracked = self.scout && self.focus == subject;
      if (subject == owner || (dx * dx + dz * dz > kSight * kSight && !tracked)) continue;
      const bool at_truce = truth.truce && self.team == 0 && other.team == 1;
      const Attitude attitude = self.team == other.team ? Attitude::kAlly
                                : at_truce              ? Attitude::kNeutral
                                                        : Attitude::kEnemy;
      const bool clear = !truth.gate_shut || (self.position.x < 0) == (other.position.x < 0);
      const bool seen = std::hypot(dx, dz, kEyesOverCentre) <= range && attitude != Attitude::kAlly;
      for (const auto& [key, sensed] :
           {std::pair{"surroundings", !self.numb && std::hypot(dx, dz) <= arms},
            {"sight", seen && clear},
            {"tracking", tracked && clear}}) {
        if (!sensed) continue;
        contacts[{owner, key, subject}] = attitude;
        if (self.squad) contacts[{kSquad, key, subject}] = Attitude::kNone;  // Any member's.
      }
    }
  }
  return contacts;
}

std::string Skirmish::first_error() const {
  if (!complaint_.empty()) return complaint_;
  if (!history_.contains(answered_time_)) return "no tick has been answered";
  const Truth& truth = history_.at(answered_time_);
  Contacts missing = expected_of(truth);
  for (Id owner = 0; owner < next_id_; ++owner) {
    for (const CurrentEntry& entry : client_.current(owner)) {
      for (const Subject& subject : entry.subjects) {
        const std::tuple contact(owner, entry.key, subject.id);
        const auto expected = missing.extract(contact);
        if (!expected) return "should not be current: " + describe(contact);
        if (owner != kSquad && expected.mapped() != subject.attitude) {
          return "has the wrong attitude: " + describe(contact);
        }
      }
    }
  }
  if (!missing.empty()) return "should be current: " + describe(missing.begin()->first);

  std::map<Id, Vec3> goals;
  for (const Move& move : moves_) goals[move.id] = move.goal;
  for (const auto& [id, npc] : truth.npcs) {
    const auto goal = goals.extract(id);
    const bool agrees = goal && npc.goal
                            ? goal.mapped().x == npc.goal->x && goal.mapped().z == npc.goal->z
                            : !goal && !npc.goal;
    if (!agrees) return "does not follow its last order: " + std::to_string(id);
  }
  return goals.empty() ? ""
                       : "has a move and does not exist: " + std::to_string(goals.begin()->first);
}

}  // namespace wary::test
