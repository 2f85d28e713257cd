// A client that applies only `changes`, in worlds where everything else keeps changing.
#include <set>

#include <gtest/gtest.h>

#include "jobs/world/world.h"
#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

constexpr EntityId kIds = 24;
const Box kYard{{-8, 0, -8}, {8, 0, 8}};

using Pairing = std::tuple<EntityId, std::string, EntityId>;  // Owner, key, subject.
using Current = std::map<Pairing, Attitude>;

// Refuses any change that does not follow from those before it.
struct Client {
  void apply(const ChangeReport& report) {
    for (const ChangeReport::Group& group : report.groups) {
      for (const Change& change : group.changes) apply(group.key, change);
    }
  }

  void apply(const std::string& key, const Change& change) {
    const Pairing pairing{change.owner, key, change.subject};
    const auto held = current.find(pairing);
    const bool repeat = may_repeat.erase(pairing) > 0;
    ++counts[change.kind];
    switch (change.kind) {
      case ChangeKind::kGained:
        ASSERT_TRUE(held == current.end() || repeat) << testing::PrintToString(pairing);
        current[pairing] = change.attitude.value();
        known.insert(pairing);
        break;
      case ChangeKind::kAttitude:
        ASSERT_TRUE(held != current.end() && held->second != change.attitude);
        held->second = change.attitude.value();
        break;
      case ChangeKind::kLost:
        ASSERT_TRUE(held != current.end() && held->second == change.attitude);
        current.erase(held);
        break;
      case ChangeKind::kForgotten:
        ASSERT_TRUE(held == current.end() && known.erase(pairing) == 1);
        break;
      case ChangeKind::kEvent:
        events[change.owner].push_back(change.subject);
    }
  }

  Current current;
  std::set<Pairing> known, may_repeat;
  std::map<EntityId, Ids> events;
  std::map<ChangeKind, int> counts;
};

std::vector<Contact> contacts_of(const World& world, EntryRef ref) {
  std::vector<Contact> contacts;
  world.blackboards.table(ref).for_each_contact(
      ref.row, [&](const Contact& each) { contacts.push_back(each); });
  return contacts;
}

// The client holds the current contacts of every entry that is not quiet.
void expect_in_step(const Client& client, const World& world) {
  Current current;
  std::set<Pairing> known;
  for (Slot slot = 0; slot < world.entities.slots(); ++slot) {
    for (const EntryRef ref : world.blackboards.of(slot)) {
      const Entry& entry = world.blackboards.entry(ref);
      for (const Contact& contact : contacts_of(world, ref)) {
        const Pairing pairing{world.entities.id[slot], world.blackboards.key(ref), contact.id};
        known.insert(pairing);
        if (contact.current && !entry.quiet && !entry.merged_over) {
          current[pairing] = contact.attitude;
        }
      }
    }
  }
  EXPECT_EQ(client.current, current);
  for (const Pairing& pairing : client.known) {
    if (std::get<1>(pairing) == "surroundings") continue;  // It stops at lost.
    EXPECT_TRUE(known.contains(pairing)) << testing::PrintToString(pairing);
  }
}

// What a squad should hold under one key, worked out afresh.
void expect_merged(const World& world, Slot squad, EntryRef ref,
                   const std::vector<EntryRef>& sources) {
  const Entry& merged = world.blackboards.entry(ref);
  using Worth = std::tuple<bool, bool, double, float, float, Attitude>;
  const auto worth = [](const Contact& each) {
    return Worth(each.current, !each.suspected, each.sensed_at, each.strength, each.position.x,
                 each.attitude);
  };
  const auto rank = [](const Worth& each) {
    return std::tuple(get<0>(each), get<1>(each), get<2>(each), get<3>(each));
  };
  std::map<EntityId, Worth> expected;
  double refreshed_at = kBeforeTime;
  bool quiet = true;
  for (const EntryRef source : sources) {
    refreshed_at = std::max(refreshed_at, world.blackboards.entry(source).refreshed_at);
    quiet = quiet && world.blackboards.entry(source).quiet;
    for (const Contact& contact : contacts_of(world, source)) {
      Worth& best = expected.try_emplace(contact.id, worth(contact)).first->second;
      if (rank(worth(contact)) > rank(best)) best = worth(contact);
    }
  }
  expected.erase(world.entities.id[squad]);
  std::map<EntityId, Worth> actual;
  std::vector<float> distances;
  for (const Contact& contact : contacts_of(world, ref)) {
    actual[contact.id] = worth(contact);
    if (contact.current)
      distances.push_back(length_squared(contact.position - world.entities.position[squad]));
  }
  EXPECT_FALSE(sources.empty());
  EXPECT_EQ(actual, expected);
  EXPECT_GE(merged.refreshed_at, refreshed_at);  // A member that has left may have been later.
  EXPECT_EQ(merged.quiet, quiet);
  EXPECT_TRUE(std::is_sorted(distances.begin(), distances.end()));
}

void expect_squads_merged(const World& world) {
  const Blackboards& blackboards = world.blackboards;
  for (const auto& [slot, squad] : world.squads) {
    std::map<std::string, std::vector<EntryRef>> sources;
    for (const Slot member : squad.members) {
      for (const EntryRef ref : blackboards.of(member)) {
        if (ref.table != Blackboards::kMerged) sources[blackboards.key(ref)].push_back(ref);
      }
    }
    for (const auto& [key, row] : squad.merged) {
      if (const auto own = blackboards.find(slot, key)) sources[key].push_back(*own);
      expect_merged(world, slot, {Blackboards::kMerged, row}, sources[key]);
    }
    EXPECT_EQ(squad.merged.size(), sources.size());
  }
}

// No contact is with one that has just despawned, or with the wrong holder of a slot.
void expect_no_ghosts(const World& world) {
  for (Slot slot = 0; slot < world.entities.slots(); ++slot) {
    for (const EntryRef ref : world.blackboards.of(slot)) {
      for (const Contact& contact : contacts_of(world, ref)) {
        EXPECT_TRUE(contact.slot == kNoSlot ? !world.departed.contains(contact.id)
                                            : world.entities.slot_of(contact.id) == contact.slot);
      }
    }
  }
}

std::size_t cost_of(const ChangeReport& report, const ChangeCosts& costs) {
  std::size_t bytes = 0;
  for (const ChangeReport::Group& group : report.groups) {
    bytes += costs.key + group.key.size() + costs.change * group.changes.size() +
             costs.cause * group.causes.size();
    for (std::size_t i = 0; i < group.changes.size(); ++i) {
      const Cause* cause = group.causes.empty() ? nullptr : group.causes.at(i).get();
      EXPECT_EQ(cause != nullptr, group.changes[i].kind == ChangeKind::kEvent);
      bytes += cause != nullptr ? cause->tag.size() : 0;
    }
  }
  return bytes;
}

class Turmoil : public Stage {
 public:
  explicit Turmoil(unsigned seed, MemoryGrant grant = {})
      : Stage({sense(Sight{}), sense(Surroundings{}), sense(Hearing{}), sense(DamageTaken{})},
              LevelBuilder().ground().wall({0, -4}, {0, 4}).part("door").wall({-4, 0}, {4, 0}), {},
              std::move(grant)),
        dice(seed) {}

  // Many of these rows name absent entities or impossible squads, and are rejected.
  void stir() {
    for (int i = 0; i < 12; ++i) pose(id(), dice.in(kYard), dice.heading());
    for (int i = 0; i < 3; ++i) update();
    if (dice.one_in(2)) {
      const EntityId gone = id();
      add(&TickInput::despawns, gone);
      if (dice.one_in(2)) spawn(gone, profile(), team(), dice.in(kYard));
    }
    for (int i = 0; i < 3; ++i) spawn(id(), profile(), team(), dice.in(kYard));
    if (dice.one_in(15)) add(&TickInput::profiles, {profile(), {}, perceptions()});
    if (dice.one_in(5)) {
      add(&TickInput::relations, {team(), team(), static_cast<Attitude>(dice.below(3))});
    }
    add(&TickInput::parts, {.name = "door", .enabled = dice.one_in(2)});
    add(&TickInput::focus, {id(), id()});
    add(&TickInput::reports, {id(), dice.one_in(3) ? "sight" : "scent", dice.below(kIds + 4),
                              Vec3(0), 1, dice.between(0, 2)});
    if (dice.one_in(4)) add(&TickInput::reports, {id(), "hearing", id()});
    add(&TickInput::noises, {.source = id(), .range = dice.between(0, 8), .tag = "footstep"});
    add(&TickInput::damages, {.victim = id(), .instigator = id(), .amount = dice.between(0, 9)});
  }

  Dice dice;

 private:
  EntityId id() { return dice.below(kIds); }
  Team team() { return static_cast<Team>(dice.below(3)); }
  std::string profile() { return dice.one_in(4) ? "ghost" : "npc"; }

  Perceptions perceptions() {
    const Sight sight{.max_contacts = dice.one_in(2) ? 3U : 16U,
                      .grace_seconds = dice.below(2) * 0.3F,
                      .memory_seconds = dice.between(0.1F, 2),
                      .notice_seconds = dice.below(2) * 0.2F};
    Perceptions chosen;
    for (const Sense& kind : {Sense(sight), Sense(Surroundings{6, 3}), Sense(Tracking{}),
                              Sense(Hearing{1, 1}), Sense(DamageTaken{1})}) {
      if (dice.one_in(4)) continue;
      chosen.push_back(
          sense(kind, {.refresh_seconds = dice.below(3) * 0.2F, .quiet = dice.one_in(5)}));
    }
    return chosen;
  }

  void update() {
    Update row{id()};
    if (dice.one_in(8)) row.profile = profile();
    if (dice.one_in(6)) row.team = team();
    if (dice.one_in(3)) row.squad = dice.below(4);
    row.leave_squad = !row.squad && dice.one_in(3);
    if (dice.one_in(5)) row.perceptions = perceptions();
    if (dice.one_in(8)) row.drop_perceptions = {dice.one_in(2) ? "sight" : "surroundings"};
    add(&TickInput::updates, row);
  }
};

TEST(Changes, KeepAClientExactlyInStep) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Turmoil game(seed);
    Client client;
    for (int tick = 0; tick < 200; ++tick) {
      game.stir();
      if (game.dice.one_in(3)) game.next.trace_budget = game.dice.below(60);
      game.next.resync = game.dice.one_in(25);
      if (game.next.resync) {
        for (const auto& held : client.current) client.may_repeat.insert(held.first);
      }
      const bool cramped = tick % 50 < static_cast<int>(seed % 3) * 20;
      if (cramped) game.next.room = room_for_changes(game.dice.below(600), {34, 48, 12});
      const ReplyRoom room = game.next.room;
      const ChangeReport& report = game.tick().changes;
      EXPECT_LE(cost_of(report, room.changes), room.total);
      expect_squads_merged(game.simulation.world());
      expect_no_ghosts(game.simulation.world());
      EXPECT_TRUE(cramped || report.pending == 0);
      client.apply(report);
      if (report.pending == 0) {
        expect_in_step(client, game.simulation.world());
        EXPECT_TRUE(client.may_repeat.empty());  // A resync has left nobody out.
      }
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_EQ(client.counts.size(), 5U);
    EXPECT_GT(client.counts[ChangeKind::kGained], 300);
  }
}

// Its pools may grow only now and then, so many contacts are left out.
TEST(Changes, KeepAClientInStepWhenMemoryIsShort) {
  std::uint64_t left_out = 0;
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::atomic<int> grants = 0;
    Turmoil game(seed, [&](std::size_t /*bytes*/) { return grants-- > 0; });
    Client client;
    for (int tick = 0; tick < 200; ++tick) {
      grants = tick % 10 == 0 ? 2 : 0;
      game.stir();
      const TickOutput& output = game.tick();
      left_out += output.contacts_left_out;
      client.apply(output.changes);
      expect_in_step(client, game.simulation.world());
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", tick " << tick;
    }
  }
  EXPECT_GT(left_out, 1000);
}

TEST(Changes, MissNoNoiseOrHitThroughSlowRefreshesBudgetsAndOverflow) {
  Stage stage(
      {sense(Hearing{}, {.refresh_seconds = 1}), sense(DamageTaken{}, {.refresh_seconds = 3})});
  Dice dice(1);
  for (EntityId id = 0; id < kIds; ++id) stage.spawn(id, "npc", 1, dice.in(kYard));
  Client client;
  std::map<EntityId, Ids> expected;
  EntityId source = 1000;
  for (int tick = 0; tick < 400; ++tick) {
    for (int i = 0; i < 3 && tick < 100; ++i) {
      const Noise noise{++source, dice.in(kYard), dice.between(1, 12)};
      stage.add(&TickInput::noises, noise);
      for (EntityId id = 0; id < kIds; ++id) {
        if (glm::distance(stage.position(id), *noise.position) < noise.range) {
          expected[id].push_back(source);
        }
      }
      const Damage hit{dice.below(kIds), ++source};
      stage.add(&TickInput::damages, hit);
      expected[hit.victim].push_back(source);
    }
    stage.next.trace_budget = dice.below(30);
    stage.changes(room_for_changes(dice.below(1200), {34, 48}));
    client.apply(*stage.report);
  }
  for (auto& heard : client.events) std::sort(heard.second.begin(), heard.second.end());
  EXPECT_EQ(client.events, expected);
}

TEST(Changes, ThatDoNotFitAreCountedAndGoFirst) {
  Stage stage({sense(DamageTaken{})});
  for (const EntityId id : {1, 2}) stage.spawn(id, "npc", 1, Vec3(0));
  const auto hit = [&](EntityId victim, EntityId causer) {
    stage.add(&TickInput::damages, {victim, causer});
  };
  const ReplyRoom one_change = room_for_changes(112, {.change = 100});
  hit(1, 10);
  hit(2, 11);
  EXPECT_EQ(stage.changes(one_change), Lines{"1 damage_taken event 10"});
  EXPECT_EQ(stage.report->pending, 1U);
  hit(1, 12);
  EXPECT_EQ(stage.changes(one_change), Lines{"2 damage_taken event 11"});

  // One owner with endless news holds up no other.
  for (int i = 0; i < 400; ++i) hit(1, 13);
  hit(2, 14);
  EXPECT_EQ(stage.changes(one_change), Lines{"1 damage_taken event 12"});
  EXPECT_EQ(stage.output->events_dropped, 401 - kMaxEvents);
  EXPECT_EQ(stage.changes(one_change), Lines{"2 damage_taken event 14"});
}

}  // namespace
}  // namespace wary::test
