// A flyer's search for cover: a tree of straight flights, grown best first. From each perch it
// takes soundings with rays, which are cheap; the deep ones run out through doors and windows and
// up into the sky. A flight is swept only when its turn comes, and one that clips a frame tries
// again a little aside.
#include <algorithm>
#include <queue>

#include <absl/container/flat_hash_set.h>

#include "jobs/flee/airways.h"
#include "jobs/senses/eye.h"

namespace wary {
namespace {

using Verdict = Candidate::Verdict;

constexpr int kLevelSoundings = 16;
constexpr int kSoundings = kLevelSoundings + 8;
constexpr std::uint32_t kMostPerches = 40;
constexpr std::uint32_t kMostFlights = 120;  // In traces, so one through a door counts as more.
constexpr float kLongestFlight = 14;         // Radii.
constexpr float kCell = 3;                   // Radii. One perch in each is enough.
constexpr float kRoomWorth = 4;              // Metres from the threat, for each of mean sounding.
constexpr float kFlockMetre = 3;             // For each from its flock's line.
constexpr float kKeepGoing = 1;              // For setting out the way that it is already heading.
constexpr float kShortOfAWall = 2.5F;        // Radii.
constexpr float kPastADoor = 3;              // Radii.
constexpr float kTrailing = 0.8F;  // The share of a flight out of sight that a threat must follow.

struct Perch {
  Vec3 feet;
  std::uint32_t parent = 0;
  float cost = 0;      // Metres flown.
  float distance = 0;  // That the nearest threat would fly, as far as can be told.
  float bonus = 0;     // For how it sets out.
  float room = 0;      // Its mean sounding.
  float rank = 0;

  bool operator<(const Perch& other) const { return rank < other.rank; }
};

class AirCoverSearch {
 public:
  AirCoverSearch(const Situation& situation, const Airways& airways, bool keeps_aloft,
                 Random& random)
      : situation_(situation),
        airways_(airways),
        tracer_(situation.legs.tracer()),
        body_(situation.body()),
        random_(random),
        keeps_aloft_(keeps_aloft) {}

  std::optional<FleePlan> run() {
    perches_.push_back({situation_.feet, 0, 0, situation_.clearance(situation_.feet)});
    sound(0);
    while (!open_.empty() && perches_.size() < kMostPerches && flights_ + 3 <= kMostFlights) {
      const Perch aim = open_.top();
      open_.pop();
      if (taken_.contains(cell_of(aim.feet))) continue;
      const std::uint64_t traces = tracer_.traces();
      const std::optional<Perch> reached = fly_to(aim);
      flights_ += tracer_.traces() - traces;
      if (!reached) continue;
      add(*reached);
      const std::uint32_t last = perches_.size() - 1;
      if (is_cover(perches_[last].feet)) return plan(MoveState::kToCover, last);
      sound(last);
    }
    return run_farthest();
  }

 private:
  Vec3 centre(Vec3 feet) const { return feet + kUp * (body_.height / 2); }

  std::array<int, 3> cell_of(Vec3 feet) const {
    const glm::ivec3 cell =
        glm::floor(feet / (kCell * Vec3(body_.radius, body_.height / 2, body_.radius)));
    return {cell.x, cell.y, cell.z};
  }

  // Whether that flight keeps its distance from the threats. Those behind a wall are farther than
  // they look, so they count only by the estimate that a perch carries.
  bool gives_a_berth(const Perch& from, Vec3 to) const {
    const float hidden_way = from.distance - situation_.clearance(from.feet);
    for (const Threat& threat : situation_.threats) {
      const float reach = std::min(2 * body_.radius + threat.body.radius,
                                   glm::distance(threat.feet, situation_.feet) - 0.2F);
      for (const float share : {0.15F, 0.4F, 0.7F, 1.0F}) {
        if (glm::distance(threat.feet, glm::mix(from.feet, to, share)) + hidden_way < reach)
          return false;
      }
    }
    return true;
  }

  bool is_high_enough(Vec3 from, Vec3 to) const {
    return !keeps_aloft_ || (airways_.is_aloft(to) && airways_.is_aloft((from + to) / 2.0F));
  }

  void sound(std::uint32_t index) {
    const Vec3 feet = perches_[index].feet;
    const float longest =
        std::min(kLongestFlight * body_.radius, situation_.settings.escape_range / 2);
    if (longest < 2 * body_.radius) return;
    taken_.insert(cell_of(feet));
    std::array<Segment, kSoundings> rays;
    std::array<Hit, kSoundings> hits;
    const Vec3 ahead =
        index == 0 ? situation_.heading : feet - perches_[perches_[index].parent].feet;
    const Vec3 first =
        turned_left(direction_or(horizontal(ahead), {1, 0, 0}), random_.between(-0.15F, 0.15F));
    for (int i = 0; i < kSoundings; ++i) {
      const int tilted = i - kLevelSoundings;
      Vec3 way = turned_left(first, tilted < 0 ? 2 * kPi * i / kLevelSoundings : kPi * tilted / 4);
      if (tilted >= 0) way = glm::normalize(way + kUp * (tilted % 2 == 0 ? 0.6F : -0.4F));
      rays[i] = {centre(feet), centre(feet) + way * longest};
    }
    tracer_.raycast(rays, Channel::kMovement, hits);
    for (const Hit& hit : hits) perches_[index].room += hit.distance / kSoundings;

    const Perch from = perches_[index];
    for (int i = 0; i < kSoundings; ++i) {
      const float beyond = airways_.opens(hits[i]) ? kPastADoor : -kShortOfAWall;
      const float length = hits[i].distance + (hits[i] ? beyond * body_.radius : 0);
      const Vec3 way = (rays[i].end - rays[i].start) / longest;
      const Vec3 to = feet + way * length;
      if (length < 2 * body_.radius || from.cost + length > situation_.settings.escape_range ||
          !situation_.within_leash(to) || !gives_a_berth(from, to)) {
        continue;
      }
      Perch aim{to, index, from.cost + length,
                from.distance + situation_.clearance(to) - situation_.clearance(feet),
                index == 0 ? kKeepGoing * glm::dot(way, situation_.heading) : from.bonus};
      aim.rank = (is_in_shadow(to) ? situation_.settings.escape_range : 0) - from.cost - length / 4;
      open_.push(aim);
    }
  }

  bool is_in_shadow(Vec3 feet) const {
    return tracer_.blocked({situation_.nearest_threat(feet).eyes(), centre(feet)}, Channel::kSight);
  }

  std::optional<Perch> fly_to(Perch aim) const {
    const Perch& from = perches_[aim.parent];
    Airways::Flight progress = airways_.fly(from.feet, aim.feet - from.feet);
    for (int tries = 0; !progress.complete && tries < 2; ++tries) {
      const Vec3 along = direction_or(aim.feet - from.feet, kUp);
      const Vec3 aside =
          direction_or(progress.normal - along * glm::dot(progress.normal, along), Vec3(0));
      const float lever = glm::distance(from.feet, aim.feet) /
                          std::max(glm::distance(from.feet, progress.feet), 2 * body_.radius);
      aim.feet += aside * (0.7F * body_.radius * lever);
      progress = airways_.fly(from.feet, aim.feet - from.feet);
    }
    if (!progress.complete) {
      situation_.note(aim.feet, Candidate::Source::kEscape, Verdict::kUnreachable);
      aim.feet = progress.feet + progress.normal * 0.005F;
    }
    if (taken_.contains(cell_of(aim.feet)) || !situation_.within_leash(aim.feet) ||
        !gives_a_berth(from, aim.feet) || !is_high_enough(from.feet, aim.feet)) {
      return std::nullopt;
    }
    aim.cost = from.cost + glm::distance(from.feet, aim.feet) +
               (progress.takes_a_door ? Airways::kDoorMetres : 0);
    return aim;
  }

  void add(Perch aim) {
    const Perch& from = perches_[aim.parent];
    const float length = glm::distance(from.feet, aim.feet);
    const Vec3 threat = situation_.nearest_threat(aim.feet).eyes();
    aim.distance = situation_.clearance(aim.feet);
    if (tracer_.blocked({threat, centre(aim.feet)}, Channel::kMovement)) {
      aim.distance =
          std::max(aim.distance, std::min(from.distance + kTrailing * length, 2 * aim.distance));
    }
    perches_.push_back(aim);
  }

  bool is_cover(Vec3 feet) const {
    const bool claimed = situation_.is_claimed(feet);
    if (!claimed && situation_.is_safe_at(feet)) return true;
    situation_.note(feet, Candidate::Source::kEscape,
                    claimed ? Verdict::kClaimed : Verdict::kExposed);
    return false;
  }

  // Out of reach, it goes only higher or far off, rather than flit about a room.
  bool is_worth_the_flight(const Perch& perch) const {
    const float gain = perch.distance - perches_[0].distance;
    return gain > situation_.least_move() &&
           (!keeps_aloft_ || gain > situation_.settings.escape_range / 2 ||
            perch.feet.y > situation_.feet.y + situation_.least_move());
  }

  std::optional<FleePlan> run_farthest() const {
    const auto value = [&](std::uint32_t i) {
      return perches_[i].distance + perches_[i].bonus + kRoomWorth * perches_[i].room -
             kFlockMetre * glm::length(situation_.off_its_herds_line(perches_[i].feet));
    };
    std::uint32_t best = 0;
    for (std::uint32_t i = 1; i < perches_.size(); ++i) {
      if (is_worth_the_flight(perches_[i]) && (best == 0 || value(i) > value(best)) &&
          !situation_.is_claimed(perches_[i].feet)) {
        best = i;
      }
    }
    if (best == 0) return std::nullopt;
    return plan(MoveState::kMoving, best);
  }

  // Leaves out each perch that it can fly straight past.
  FleePlan plan(MoveState state, std::uint32_t end) const {
    std::vector<Vec3> points{perches_[end].feet};
    for (std::uint32_t i = perches_[end].parent; i != 0; i = perches_[i].parent) {
      const Perch& before = perches_[perches_[i].parent];
      const Vec3 next = points.back();
      if (gives_a_berth(before, next) && situation_.legs.reaches(before.feet, next) &&
          is_high_enough(before.feet, next)) {
        continue;
      }
      points.push_back(perches_[i].feet);
    }
    std::ranges::reverse(points);
    return airways_.plan(state, std::move(points));
  }

  const Situation& situation_;
  const Airways& airways_;
  Tracer& tracer_;
  const Body& body_;
  Random& random_;
  const bool keeps_aloft_;
  std::uint32_t flights_ = 0;
  std::vector<Perch> perches_;       // That it can get to. The first is where it is.
  std::priority_queue<Perch> open_;  // That a ray has got to.
  absl::flat_hash_set<std::array<int, 3>> taken_;
};

}  // namespace

std::optional<FleePlan> hide_by_air(const Situation& situation, const Airways& airways,
                                    bool keeps_aloft, Random& random) {
  return AirCoverSearch(situation, airways, keeps_aloft, random).run();
}

std::uint32_t most_traces_to_hide_by_air(std::size_t threats) {
  return kMostFlights + 3 * Airways::kMostTracesAFlight +
         kMostPerches * (2 * kSoundings + 5 + kAllBodyPoints * threats);
}

}  // namespace wary
