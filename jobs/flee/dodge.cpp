// What a chased walker does when no route is safe against every move that its threats could make.
// Real pursuers follow their quarry or head it off, so they can be led round a room and left
// behind. This plays that out a stride at a time, keeping the few best runs after each: a beam
// search.
#include <algorithm>

#include "jobs/flee/pursuer.h"
#include "jobs/flee/race.h"

namespace wary {
namespace {

constexpr float kStride = 2.8F;  // Radii.
constexpr int kStrides = 18;
constexpr std::size_t kBeam = 12;
constexpr int kLeastStrides = 4;  // A run that is caught sooner is no use.
constexpr float kAlike = 1.2F;    // Strides between where two runs are about to be.
constexpr int kFirstHeadings = 16;
constexpr std::array kTurns{0.0F, 0.45F, -0.45F, 1.0F, -1.0F};  // Radians in a stride.
constexpr float kGlancing = 0.7F;  // The sine of the steepest angle at which it turns along a wall.
constexpr std::size_t kMostPursuers = 3;

// A run is valued by its gap to the nearest pursuer, and by how deep in a dead end it is.
constexpr float kEnoughGap = 3.5F;
constexpr float kGapMetre = 0.1F;
constexpr float kCloseShave = 1.5F;  // Metres. Each by which its least gap is less costs one.
constexpr float kDeadEndMetre = 0.6F;

struct Run {
  Place place;
  Vec3 heading;
  std::array<Vec2, kMostPursuers> pursuers;
  float cost = 0;  // Metres, and what turning took from it.
  float least_gap = kInfinity;
  float value = 0;
  std::uint32_t parent = 0;
  // The run that keeps to the old course: which of its points comes next.
  std::optional<std::size_t> on_course;
};

class Dodge {
 public:
  Dodge(const Situation& situation, const Race& race)
      : situation_(situation),
        navmesh_(situation.maps->navmesh()),
        rivals_(race.rivals().first(std::min(kMostPursuers, race.rivals().size()))),
        others_(race.rivals().subspan(rivals_.size())),
        stride_(std::min(kStride * situation.body().radius,
                         situation.settings.escape_range / kStrides)) {}

  std::optional<FleePlan> from(const Place& start) {
    Run first{start, direction_or(situation_.heading, situation_.away())};
    for (std::size_t i = 0; i < rivals_.size(); ++i) first.pursuers[i] = flat(rivals_[i].feet);
    runs_.reserve(1 + kBeam * kStrides);
    tried_.reserve((kBeam + 2) * kTurns.size());
    order_.reserve(tried_.capacity());
    first.on_course = 0;
    runs_.push_back(first);
    keep_course(0);
    for (int i = 0; i < kFirstHeadings; ++i) {
      const float angle = std::remainder(2 * kPi * i / kFirstHeadings, 2 * kPi);
      extend(0, turned_left(first.heading, angle), std::abs(angle));
    }
    std::array<Vec3, kTurns.size()> turns;
    std::transform(kTurns.begin(), kTurns.end(), turns.begin(), [](float angle) {
      return turned_left({1, 0, 0}, angle);
    });

    std::uint32_t beam = keep_best();
    int strides = 1;
    for (; strides < kStrides && beam < runs_.size(); ++strides) {
      for (std::uint32_t run = beam; run < runs_.size(); ++run) {
        const Vec3 ahead = runs_[run].heading;
        keep_course(run);
        for (std::size_t i = 0; i < turns.size(); ++i) {
          extend(run, ahead * turns[i].x + Vec3(-ahead.z, 0, ahead.x) * turns[i].z,
                 std::abs(kTurns[i]));
        }
      }
      if (tried_.empty()) break;
      beam = keep_best();
    }
    situation_.maps->count(runs_.size() * kTurns.size());
    if (strides < kLeastStrides) return std::nullopt;
    for (; beam < runs_.size(); ++beam) {
      if (!situation_.is_claimed(runs_[beam].place.point)) return plan(beam);
    }
    return std::nullopt;
  }

 private:
  // The last plan's run is always in the beam. Otherwise each plan could put off the same turn.
  void keep_course(std::uint32_t parent) {
    const Run& run = runs_[parent];
    if (!run.on_course) return;
    const auto course = situation_.course;
    std::size_t next = *run.on_course;
    while (next < course.size() &&
           glm::distance(flat(course[next]), flat(run.place.point)) < 0.6F * stride_)
      ++next;
    if (next == course.size()) return;
    const Vec3 heading = glm::normalize(horizontal(course[next] - run.place.point));
    const float angle = std::acos(std::clamp(glm::dot(heading, run.heading), -1.0F, 1.0F));
    for (const float aside : {0.0F, 0.2F, -0.2F}) {
      if (extend(parent, turned_left(heading, aside), angle, next)) break;
    }
  }

  bool is_shunned(const Place& from, const Place& to) const {
    const AreaRules* areas = situation_.body().areas.get();
    if (areas == nullptr) return false;
    return has_area(areas->shunned() & ~mask_of_area(from.polygon->area_id), to.polygon->area_id) ||
           situation_.legs.is_barred({from.point, to.point});
  }

  bool extend(std::uint32_t parent, Vec3 heading, float angle,
              std::optional<std::size_t> on_course = {}) {
    Stroll stroll = navmesh_.walk_roughly(runs_[parent].place, heading * stride_);
    const float into = -glm::dot(heading, stroll.normal);
    if (into > 0 && into < kGlancing && !on_course) {
      heading = glm::normalize(heading + stroll.normal * (into + 0.02F));
      angle = std::acos(std::clamp(glm::dot(heading, runs_[parent].heading), -1.0F, 1.0F));
      stroll = navmesh_.walk_roughly(runs_[parent].place, heading * stride_);
    }
    const Place& place = stroll.place;
    if (stroll.end != Stroll::End::kComplete || !situation_.within_leash(place.point)) return false;
    if (is_shunned(runs_[parent].place, place)) return false;
    Run run = runs_[parent];
    run.on_course = on_course;
    const Vec3 from = run.place.point;
    // A sharp turn takes about as long as running a radius for each radian.
    const float length = stride_ + situation_.body().radius * std::max(0.0F, 1.1F * angle - 0.6F);
    run.cost += length;

    float gap = kEnoughGap;
    for (std::size_t i = 0; i < rivals_.size(); ++i) {
      const Race::Rival& rival = rivals_[i];
      const Pursuer pursuer{run.pursuers[i], rival.pace, rival.reach, rival.cunning};
      const Vec2 toward =
          pursuer.aim(flat(from + place.point) / 2.0F, flat(heading)) - pursuer.feet;
      run.pursuers[i] +=
          toward * std::min(1.0F, rival.pace * length / std::max(glm::length(toward), 0.01F));
      // This pursuer goes through walls. The real one is no nearer than its map allows.
      const float straight = glm::distance(run.pursuers[i], flat(place.point));
      if (straight >= kEnoughGap + rival.reach) continue;
      const float come = rival.pace * run.cost;
      const float by_map = rival.distance_to(place, kEnoughGap + rival.reach + come) - come;
      gap = std::min(gap, std::max(straight, by_map) - rival.reach);
    }
    for (const Race::Rival& rival : others_)
      gap = rival.distance_to(place, gap + rival.reach) - rival.reach;
    if (gap <= 0) return false;

    run.place = place;
    run.heading = heading;
    run.parent = parent;
    run.least_gap = std::min(run.least_gap, gap);
    run.value = kGapMetre * gap + std::min(run.least_gap, kCloseShave) -
                kDeadEndMetre * std::min(navmesh_.dead_end(*place.polygon).depth, 100.0F);
    tried_.push_back(run);
    return true;
  }

  // Runs that are much alike would crowd out the one that turns in time. Returns the first kept.
  std::uint32_t keep_best() {
    const std::uint32_t first = runs_.size();
    order_.clear();
    for (std::uint32_t i = 0; i < tried_.size(); ++i) order_.emplace_back(-tried_[i].value, i);
    std::sort(order_.begin(), order_.end());
    const auto nose = [&](const Run& run) { return flat(run.place.point + run.heading * stride_); };
    for (const auto& [value, index] : order_) {
      if (tried_[index].on_course) {
        runs_.push_back(tried_[index]);
        continue;
      }
      if (runs_.size() - first >= kBeam) continue;
      const Vec2 own = nose(tried_[index]);
      const auto is_like = [&](const Run& kept) {
        return glm::dot(nose(kept) - own, nose(kept) - own) < square(kAlike * stride_);
      };
      if (std::none_of(runs_.begin() + first, runs_.end(), is_like)) runs_.push_back(tried_[index]);
    }
    tried_.clear();
    return first;
  }

  FleePlan plan(std::uint32_t last) const {
    const auto feet_of = [&](const Run& run) {
      return navmesh_.on_ground(*run.place.polygon, run.place.point);
    };
    FleePlan plan{MoveState::kMoving, feet_of(runs_[last]), {}, RouteStatus::kWhole};
    for (std::uint32_t next = last, run = runs_[last].parent; run != 0;
         next = run, run = runs_[run].parent) {
      if (runs_[run].heading != runs_[next].heading) plan.corners.push_back(feet_of(runs_[run]));
    }
    std::reverse(plan.corners.begin(), plan.corners.end());
    return plan;
  }

  const Situation& situation_;
  const Navmesh& navmesh_;
  std::span<const Race::Rival> rivals_;  // These pursue,
  std::span<const Race::Rival> others_;  // and these are only kept away from.
  float stride_;
  std::vector<Run> runs_;  // Stride after stride, each's best first.
  std::vector<Run> tried_;
  std::vector<std::pair<float, std::uint32_t>> order_;
};

}  // namespace

std::optional<FleePlan> dodge(const Situation& situation, const Race& race, const Place& start) {
  return Dodge(situation, race).from(start);
}

}  // namespace wary
