// After all have stepped, bodies that overlap are pushed apart. In each round every body moves
// itself, from where the others were after the last, and slides along any wall or ledge.
#include <absl/container/inlined_vector.h>

#include "jobs/tick/phases.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

using Role = Member::Role;

constexpr int kRounds = 4;
constexpr std::size_t kBatch = 32;
constexpr float kLeastPush = 0.002F;  // Radii.
constexpr float kHold = 0.38F;     // Seconds that one who has given way is slow to come on again.
constexpr float kYielding = 1.5F;  // How many times as far the one who goes second is moved.
constexpr float kAside = 0.8F;     // How much it also steps out of the other's line.
constexpr float kKeepsOff = 0.3F;  // Radii in a round, from a spot that it must leave free.
constexpr float kStiff = 1.7F;     // Pushes are scaled down when their shares add up to more.

constexpr float kSlack = 0.005F;  // Of the distance at which two touch. Less overlap is left alone.
// Overlaps, as shares of the slimmer one's width.
constexpr float kShallow = 0.06F;
constexpr float kDeep = 0.12F;
constexpr float kEven = 0.5F;  // The least share of a deep one that each mends.

// How readily `own` gives way to `other`.
float softness(const Member& own, const Member& other, bool goes_first) {
  if (own.role == Role::kHiding && !other.is_stuck) return 0.02F / own.mass;
  const float by_rank = goes_first ? 1 : kYielding;
  return by_rank * (own.role == Role::kTravelling ? 1 : 2) / own.mass;
}

// Whether it stands in the way of one that outranks it, rather than merely brushes it.
bool makes_way_for(const Member& own, const Member& other, Vec3 away) {
  return other.rank < own.rank && other.outranks(own) &&
         (own.is_stuck || glm::dot(away, own.way) <= 0) &&
         (other.is_pressed() || own.role != Role::kTravelling || own.meets_head_on(other));
}

// Any way will do for two on one point, if they take opposite ones.
Vec3 way_apart(EntityId own, EntityId other) {
  const std::uint64_t bits =
      (std::min(own, other) * 0x9e37'79b9U + std::max(own, other)) * 0x85eb'ca6bU;
  return turned_left({own < other ? 1 : -1, 0, 0}, static_cast<float>(bits >> 8U & 1023U));
}

struct Shove {
  // From one that is `depth` into it. `other` is null if that cannot be pushed.
  void add(const Member& own, const Member* other, Vec3 away, float depth) {
    float share = 1;
    if (other != nullptr) {
      const bool goes_first = own.goes_before(*other, -away);
      const bool are_level = own.rank == other->rank;
      const float own_softness = softness(own, *other, goes_first || are_level);
      share = own_softness / (own_softness + softness(*other, own, !goes_first || are_level));
      // The other may have its back to a wall, so a deep overlap is for both to mend.
      if (own.role != Role::kHiding && own.mass <= Member::kImmovable * other->mass) {
        share = std::max(
            share, kEven * glm::smoothstep(kShallow, kDeep, depth / own.width_beside(*other)));
      }
      fastest = std::max(fastest, other->speed);
      if (makes_way_for(own, *other, away)) {
        if (outranker == nullptr || other->outranks(*outranker)) outranker = other;
        const float head_on = std::max(glm::dot(away, other->way), 0.0F);
        away += direction_or(away - other->way * head_on, left_of(other->way)) * (kAside * head_on);
      }
    }
    offset += away * (share * depth);
    shares += share;
  }

  Vec3 offset{0};
  float shares = 0;
  float fastest = 0;                  // Of those who push.
  const Member* outranker = nullptr;  // The first in rank of those that it makes way for.
};

class Separation {
 public:
  explicit Separation(TickState& state)
      : state_(state), crowd_(state.crowd), has_moved_(state.stances.size()) {
    before_.reserve(state.stances.size());
    for (std::uint32_t place = 0; place < state.stances.size(); ++place) {
      const Stance& stance = state.stances[place];
      before_.push_back(stance.feet);
      if (stance.in_reach_count > 0 || stance.keeps_off) close_.push_back(place);
    }
  }

  void run() {
    for (int round = 0; round < kRounds && !close_.empty(); ++round) {
      std::atomic<bool> any = false;
      const auto push_run = [&](std::size_t begin, std::size_t end, Tracer& tracer) {
        for (; begin < end; begin += kBatch) {
          const auto places = std::span(close_).subspan(begin, std::min(kBatch, end - begin));
          if (push_all(places, round == 0, tracer)) any = true;
        }
      };
      state_.output.traces += trace_in_runs(state_.world.scene, close_.size(), 128, push_run);
      if (!any) break;
      for (const std::uint32_t place : close_) {
        has_moved_[place] = before_[place] != state_.stances[place].feet ? 1 : 0;
        before_[place] = state_.stances[place].feet;
      }
    }
  }

 private:
  std::span<const Slot> in_reach(std::uint32_t place) const {
    return std::span(state_.stances[place].in_reach).first(state_.stances[place].in_reach_count);
  }

  // Whether the last round may have changed what pushes it.
  bool is_disturbed(std::uint32_t place) const {
    return (has_moved_[place] != 0 && in_reach(place).size() > 1) ||
           std::ranges::any_of(in_reach(place), [&](Slot slot) {
             return crowd_.find(slot) != nullptr && has_moved_[crowd_.place_of(slot)] != 0;
           });
  }

  // In stages, so that each asks for the memory that the next needs. Returns whether any moved.
  bool push_all(std::span<const std::uint32_t> places, bool is_first_round, Tracer& tracer) {
    absl::InlinedVector<std::pair<std::uint32_t, Shove>, kBatch> shoves;
    for (const std::uint32_t place : places) prefetch(&crowd_[place]);
    for (const std::uint32_t place : places) {
      if (!is_first_round && !is_disturbed(place)) continue;
      const Shove shove = shove_on(place);
      if (length_squared(shove.offset) < square(kLeastPush * crowd_[place].capsule.radius))
        continue;
      shoves.emplace_back(place, shove);
      const Mover& mover = state_.mover_at(place);
      prefetch_each(&mover.foothold, &mover.advised, &mover.manners.jostled_for);
    }
    for (const auto& [place, shove] : shoves) {
      prefetch_each(state_.mover_at(place).foothold.place.polygon);
    }
    bool any = false;
    for (const auto& [place, shove] : shoves) any = push(place, shove, tracer) || any;
    return any;
  }

  Shove shove_on(std::uint32_t place) const {
    const Member& own = crowd_[place];
    Shove shove;
    for (const Slot slot : in_reach(place)) {
      const Member* other = crowd_.find(slot);
      const Figure* figure = other == nullptr ? &state_.world.index.figure(slot) : nullptr;
      const Capsule capsule = other != nullptr ? other->capsule : capsule_of(*figure->body);
      const Vec3 feet = other != nullptr ? before_[crowd_.place_of(slot)] : figure->feet;
      const Vec3 offset = offset_between(own, before_[place], capsule, feet);
      const float reach = own.capsule.radius + capsule.radius;
      if (length_squared(offset) >= square(reach * (1 - kSlack))) continue;

      const float distance = glm::length(offset);
      const Vec3 away = distance > 0.01F * reach
                            ? offset / -distance
                            : way_apart(own.id, other != nullptr ? other->id : figure->id);
      const bool is_fixed = other == nullptr || other->role == Role::kFixed;
      shove.add(own, is_fixed ? nullptr : other, away, reach - distance);
    }
    if (const auto& spot = state_.stances[place].keeps_off) {
      const Vec3 offset = horizontal(before_[place] - spot->feet);
      const float depth = own.capsule.radius + spot->radius - glm::length(offset);
      // Any harder, and it would be pressed into whoever is behind it.
      const float most = std::max(kKeepsOff * own.capsule.radius, own.speed * state_.seconds);
      const Vec3 away = direction_or(offset, way_apart(own.id, 0));
      if (depth > 0) shove.add(own, nullptr, away, std::min(depth, most));
    }
    shove.offset /= std::max(1.0F, shove.shares / kStiff);  // Or a tight pack would ring.
    return shove;
  }

  // Returns whether it moved.
  bool push(std::uint32_t place, const Shove& shove, Tracer& tracer) {
    const Member& own = crowd_[place];
    Stance& stance = state_.stances[place];
    const Slot slot = state_.slot_at(place);
    Mover& mover = *state_.movers[slot];
    if (shove.outranker != nullptr) {
      mover.manners.lent_rank = std::nextafter(shove.outranker->rank, kInfinity);
      mover.manners.lent_by = shove.outranker->patron;
      mover.manners.held_for = kHold;
      mover.manners.lent_for = shove.outranker->rank_lasts - state_.seconds;
    }
    mover.manners.jostled_for = Manners::kAfterEffect;

    // It goes no faster than it, or whoever pushes it, could walk.
    const Vec3 stepped =
        own.flies ? stance.feet - stance.start : horizontal(stance.feet - stance.start);
    const float most =
        std::max(std::max(own.speed, shove.fastest) * state_.seconds, glm::length(stepped));
    Vec3 whole = stepped + shove.offset;
    if (length_squared(whole) > square(most)) whole *= most / glm::length(whole);

    const Body& body = mover.npc(state_.world, slot).body;
    std::optional<Footwork> footwork = state_.navigation.footwork(body, mover.foothold);
    tracer.record_to(state_.watchlist.traces(slot, Watchlist::kStep));
    const Locomotion legs(tracer, body, {}, footwork ? &*footwork : nullptr);
    const Vec3 feet = legs.shuffle(stance.feet, whole - stepped);
    if (footwork) mover.foothold = footwork->foothold(feet);
    if (feet == stance.feet) return false;

    Moves& moves = state_.output.moves;
    mover.velocity += (feet - stance.feet) / state_.seconds;
    moves.velocities[mover.move_row] = mover.velocity;
    moves.positions[mover.move_row] = mover.advised = stance.feet = feet;
    return true;
  }

  TickState& state_;
  const Crowd& crowd_;
  std::vector<std::uint8_t> has_moved_;  // By place, in the last round,
  std::vector<Vec3> before_;             // and where it was after that.
  std::vector<std::uint32_t> close_;     // The places of those who may overlap someone.
};

}  // namespace

void separate(TickState& state) {
  if (state.seconds > 0) Separation(state).run();
}

}  // namespace wary
