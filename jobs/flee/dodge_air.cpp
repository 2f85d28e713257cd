// A chased flyer's escape. It plays the chase out a stride at a time, in three dimensions, and
// keeps a few good runs after each: a beam search. A run into a corner is caught there and drops
// out, which leaves those that turn in time, go on through a window, or lead the pursuer round a
// room.
//
// Playing a stride out is cheaper than sweeping it, so only those that would be kept are swept.
#include <algorithm>

#include "jobs/flee/air_pursuit.h"
#include "jobs/flee/airways.h"

namespace wary {
namespace {

// A stride is the longer of these, unless the escape range is too short for that.
constexpr float kStrideRadii = 4;
constexpr float kStrideSeconds = 0.5F;
constexpr int kStrides = 15;
constexpr int kLeastStrides = 2;  // A run that is caught sooner is no use.
constexpr std::size_t kBeam = 8;
constexpr int kFlightsAStride = 22;  // Swept, for the whole beam.
constexpr int kFirstHeadings = 12;
constexpr std::array kTurns{0.0F, 0.48F, -0.48F, 1.5F, -1.5F};  // Tangents of a stride's turn.
constexpr float kClimb = 1;                                     // The same, up or down.
constexpr float kJitter = 0.25F;  // Radians. So what one plan just misses, the next may find.
constexpr std::size_t kStridesToKeep = 12;  // With so many left, a course that is safe will do.

// Other lengths are in strides.
constexpr float kSafeGap = 0.15F;      // Between bodies.
constexpr float kCaughtGap = -0.25F;   // Below touching, since the real pursuer may do worse.
constexpr float kAlike = 0.9F;         // Between where two runs are about to be,
constexpr float kAlikeGrowth = 0.08F;  // and more for each stride that they have come.
constexpr float kAlikeHeight = 0.35F;  // The share of a difference in height that counts.

// What a run is worth. Most of all, no close shave on the way.
constexpr float kCloseShave = 0.4F;
constexpr float kShaveWorth = 7;
// Then room to either side, which keeps it out of alleys whose ends are too far off to see.
constexpr float kWide = 10;  // That it looks, each way.
constexpr float kRoomWorth = 1.6F;
constexpr float kRoomMemory = 0.75F;  // The share of the last stride's room that carries over.
// Then a lead at its end, and few sharp turns, which cost speed.
constexpr float kEnoughGap = 2.5F;
constexpr float kGapWorth = 0.05F;
constexpr float kTurnPrice = 0.075F;  // For a turn of about a radian, and by its square.
constexpr float kFlockPrice = 0.1F;   // For each stride from its flock's line.
constexpr float kHeightWorth = 1;     // When only walkers chase it.

struct Run {
  Vec3 centre;
  Vec3 heading;
  AirPursuit::Pursuers pursuers;
  float least_gap = kInfinity;  // Strides.
  float room = 0;               // Of late, from 0 to 1.
  float turns = 0;
  float value = 0;
  bool is_aloft = false;
  std::uint32_t parent = 0;
  // The run that keeps to the old course: which of its points comes next.
  std::optional<std::uint32_t> on_course;
};

class AirDodge {
 public:
  AirDodge(const Situation& situation, const Airways& airways, Random& random)
      : situation_(situation),
        airways_(airways),
        random_(random),
        pursuit_(situation, airways),
        to_centre_(kUp * (situation.body().height / 2)),
        stride_(std::min(std::max(kStrideRadii * situation.body().radius,
                                  kStrideSeconds * situation.body().speed),
                         situation.settings.escape_range / kStrides)),
        course_(std::ranges::find_if(situation.course,
                                     [&](Vec3 corner) {
                                       return glm::distance(corner, situation.feet) > stride_ / 2;
                                     }),
                situation.course.end()) {}

  std::optional<FleePlan> find() {
    if (!(stride_ > 0)) return std::nullopt;
    runs_.reserve(1 + kBeam * kStrides);
    runs_.push_back({situation_.feet + to_centre_, situation_.heading, pursuit_.start()});
    look_round(runs_[0]);
    if (old_course_will_do()) return plan(runs_.size() - 1);
    runs_.resize(1);

    std::uint32_t beam = 0;  // The first of the runs that have come farthest.
    int strides = 0;
    for (; strides < kStrides; ++strides) {
      const std::uint32_t end = runs_.size();
      for (std::uint32_t run = beam; run < end; ++run) run == 0 ? set_out() : branch(run);
      keep_best(kAlike + kAlikeGrowth * static_cast<float>(strides));
      if (runs_.size() == end) break;
      beam = end;
      if (!pursuit_.is_on_foot()) continue;
      if (const auto refuge = best_from(beam, true)) return plan(*refuge);
    }
    const auto best = strides >= kLeastStrides ? best_from(beam, false) : std::nullopt;
    return best ? std::optional(plan(*best)) : std::nullopt;
  }

 private:
  // Most plans end here, for a small part of what a search costs.
  bool old_course_will_do() {
    if (pursuit_.is_on_foot() || course_.size() < kStridesToKeep || course_.size() > kStrides)
      return false;
    for (std::uint32_t run = 0; run < course_.size(); ++run) {
      keep_course(run, run);
      keep_best(0);
      if (runs_.size() == run + 1 || runs_.back().least_gap < kSafeGap) return false;
    }
    return !situation_.is_claimed(course_.back());
  }

  // The last plan's run is always in the beam. Otherwise each plan could put off the same turn.
  void keep_course(std::uint32_t parent, std::uint32_t next) {
    if (next >= course_.size()) return;
    const Vec3 offset = course_[next] + to_centre_ - runs_[parent].centre;
    if (glm::length(offset) < 2 * stride_) offer(parent, offset, next + 1);
  }

  void set_out() {
    keep_course(0, 0);
    const Vec3 away = direction_or(horizontal(situation_.away()), {1, 0, 0});
    const Vec3 ahead = direction_or(horizontal(situation_.heading), away);
    for (int i = 0; i < kFirstHeadings; ++i) {
      const Vec3 way =
          turned_left(ahead, 2 * kPi * i / kFirstHeadings + random_.between(-kJitter, kJitter));
      offer_stride(0, way);
      if (i % 2 == 0) offer_stride(0, way + kUp * (i % 4 == 0 ? kClimb : -kClimb));
    }
  }

  void branch(std::uint32_t parent) {
    const Run& run = runs_[parent];
    if (run.on_course) keep_course(parent, *run.on_course);
    const Vec3 level = direction_or(horizontal(run.heading), {1, 0, 0});
    const Vec3 left = left_of(level);
    const float jitter = random_.between(-kJitter, kJitter);
    for (const float turn : kTurns) {
      offer_stride(parent, level + left * (turn + jitter) + kUp * (run.heading.y / 2));
    }
    for (const float climb : {kClimb, -kClimb}) {
      offer_stride(parent, level + kUp * (run.heading.y + climb));
    }
  }

  void offer_stride(std::uint32_t parent, Vec3 way) {
    offer(parent, glm::normalize(way) * stride_);
  }

  void offer(std::uint32_t parent, Vec3 offset, std::optional<std::uint32_t> on_course = {}) {
    Run& run = tried_.emplace_back(Run{.parent = parent, .on_course = on_course});
    if (!play(run, offset, 0)) tried_.pop_back();
  }

  // Moves a run on from its parent, and values it. `delay` is in metres. False if it is caught.
  bool play(Run& run, Vec3 offset, float delay) const {
    const Run& before = runs_[run.parent];
    const float length = glm::length(offset);
    if (length < stride_ / 4) return false;
    run.centre = before.centre + offset;
    run.heading = offset / length;
    run.pursuers = before.pursuers;
    const AirPursuit::Gaps gaps = pursuit_.follow(run.pursuers, {before.centre, run.centre},
                                                  length + delay, before.is_aloft && offset.y >= 0);
    run.least_gap = std::min(before.least_gap, gaps.least / stride_);
    run.room = before.room;
    run.turns = before.turns + length_squared(run.heading - before.heading);
    run.value = kShaveWorth * std::min(run.least_gap, kCloseShave) + kRoomWorth * run.room +
                kGapWorth * std::min(gaps.last / stride_, kEnoughGap) - kTurnPrice * run.turns;
    run.value -=
        kFlockPrice * glm::length(situation_.off_its_herds_line(run.centre - to_centre_)) / stride_;
    if (pursuit_.is_on_foot())
      run.value += kHeightWorth * (run.centre.y - runs_[0].centre.y) / stride_;
    return run.least_gap > kCaughtGap;
  }

  // Sweeps a run's last stride. One that glances off something has a second try, along that.
  bool sweep(Run& run, int& flights) const {
    const Vec3 feet = runs_[run.parent].centre - to_centre_;
    Vec3 offset = run.centre - runs_[run.parent].centre;
    Airways::Flight flight = airways_.fly(feet, offset);
    ++flights;
    const bool glances = !flight.complete;
    if (glances) {
      const float depth = -glm::dot(feet + offset - flight.feet, flight.normal);
      offset += flight.normal * (depth + situation_.body().radius / 20);
      if (glm::length(offset) < 0.6F * stride_) return false;
      flight = airways_.fly(feet, offset);
      ++flights;
    }
    if (!flight.complete || !situation_.within_leash(feet + offset)) return false;
    if (flight.takes_a_door) return play(run, offset, Airways::kDoorMetres);
    return !glances || play(run, offset, 0);
  }

  void look_round(Run& run) const {
    pursuit_.look(run.pursuers, run.centre);
    run.is_aloft = airways_.is_aloft(run.centre - to_centre_);
    const float wide = kWide * stride_;
    float width = 0;
    for (const float side : {-1.0F, 1.0F}) {
      const Segment ray{run.centre, run.centre + left_of(run.heading) * (side * wide)};
      width += situation_.legs.tracer().raycast(ray, Channel::kMovement).distance;
    }
    const float change = (1 - kRoomMemory) * (width / (2 * wide) - run.room);
    run.room += change;
    run.value += kRoomWorth * change;
  }

  // Runs that are much alike would crowd out the one that turns in time.
  void keep_best(float strides_apart) {
    order_.clear();
    for (std::uint32_t i = 0; i < tried_.size(); ++i) {
      order_.emplace_back(tried_[i].on_course ? -kInfinity : -tried_[i].value, i);
    }
    std::ranges::sort(order_);
    const auto nose = [&](const Run& run) {
      return (run.centre + run.heading * stride_) * Vec3(1, kAlikeHeight, 1);
    };
    const std::size_t first = runs_.size();
    const auto is_new = [&](const Run& run) {
      return std::ranges::none_of(
          std::span(runs_).subspan(first), [&, own = nose(run)](const Run& kept) {
            return !kept.on_course &&
                   length_squared(nose(kept) - own) < square(strides_apart * stride_);
          });
    };
    int flights = 0;
    for (const auto& [value, index] : order_) {
      if (runs_.size() - first == kBeam || flights >= kFlightsAStride) break;
      Run& run = tried_[index];
      if (!is_new(run) || !sweep(run, flights) || !is_new(run)) continue;
      look_round(run);
      runs_.push_back(run);
    }
    tried_.clear();
  }

  std::optional<std::uint32_t> best_from(std::uint32_t first, bool must_be_aloft) const {
    std::optional<std::uint32_t> best;
    for (std::uint32_t i = first; i < runs_.size(); ++i) {
      const Run& run = runs_[i];
      if ((must_be_aloft && !run.is_aloft) || (best && run.value <= runs_[*best].value)) continue;
      if (!situation_.is_claimed(run.centre - to_centre_)) best = i;
    }
    return best;
  }

  FleePlan plan(std::uint32_t last) const {
    std::vector<Vec3> points;
    for (std::uint32_t run = last; run != 0; run = runs_[run].parent) {
      points.push_back(runs_[run].centre - to_centre_);
    }
    std::ranges::reverse(points);
    return airways_.plan(MoveState::kMoving, std::move(points));
  }

  const Situation& situation_;
  const Airways& airways_;
  Random& random_;
  const AirPursuit pursuit_;
  const Vec3 to_centre_;                // From its feet.
  const float stride_;                  // Metres.
  const std::span<const Vec3> course_;  // What is still ahead of the last plan's.
  std::vector<Run> runs_;               // Stride after stride.
  std::vector<Run> tried_;
  std::vector<std::pair<float, std::uint32_t>> order_;
};

}  // namespace

std::optional<FleePlan> dodge_by_air(const Situation& situation, const Airways& airways,
                                     Random& random) {
  return AirDodge(situation, airways, random).find();
}

std::uint32_t most_traces_to_dodge_by_air() {
  constexpr std::uint32_t kLooks = AirPursuit::kMostPursuers + 3;
  // For each stride, the old course's two flights, and then the search's.
  return kLooks + kStrides * ((2 + kFlightsAStride + 1) * Airways::kMostTracesAFlight +
                              (1 + kBeam) * kLooks);
}

}  // namespace wary
