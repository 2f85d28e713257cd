// A flyer's spots. A front spreads through the cells of the air until it has been all over the
// ring. The room that it found is then cut into cubes, each with one point at a random place in it.
#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "geometry/air/front.h"
#include "geometry/air/legs.h"
#include "geometry/walk/swim.h"
#include "jobs/tactics/survey.h"

namespace wary {
namespace {

constexpr std::size_t kMostTiles = 1024;
constexpr std::size_t kMostCells = 1U << 16U;
constexpr int kStepsAtOnce = 16;
constexpr float kLeastSpacing = 0.25F;  // Radii.
constexpr float kLeaning = 1.25F;  // A front's estimate counts no more of the way that is left.

float volume_of(const Box& box) {
  const Vec3 size = glm::max(box.size(), 0.0F);
  return size.x * size.y * size.z;
}

class AirSurvey final : public Survey {
 public:
  AirSurvey(const Medium& medium, const Body& body, const Scope& scope, const Spread& spread)
      : air_(medium.air),
        flyer_{capsule_of(body), body.speed, body.areas, medium.zones},
        surfaces_(air_->level(), *medium.parts),
        graph_(*air_, surfaces_),
        scope_(scope),
        spread_(spread),
        ring_bounds_(Box{scope.ring.centre, scope.ring.centre}.grown(Vec3(scope.ring.most))),
        feet_(surfaces_.ease_out(flyer_.capsule, scope.feet).value_or(scope.feet)),
        is_done_(is_under_water(surfaces_.waters(), flyer_.capsule, feet_) != is_a_fish(body)) {
    if (body.areas) surfaces_.put_up({flyer_, kInfinity, {feet_}});
  }

  State advance(std::vector<Spot>& spots) override {
    if (is_done_) return State::kDone;
    if (!front_) return set_out();
    for (int i = 0; i < kStepsAtOnce; ++i) {
      if (front_->estimate() >= last_estimate_ || graph_.tile_count() >= kMostTiles ||
          graph_.cell_count() >= kMostCells) {
        cover_reached(spots);
        is_done_ = true;
        return State::kDone;
      }
      const float estimate = front_->estimate();
      const AirFront::Step step = front_->step();
      effort_ += step.effort;
      if (step.awaits_tile) return State::kAwaitsTiles;
      if (step.settled != AirFront::kNoCell) enter(step.settled, estimate);
    }
    return State::kGoing;
  }

  float horizon() const override { return 0; }
  bool settle(Spot& /*spot*/) override { return true; }

  std::optional<float> route_length(const Spot& spot) override {
    const std::vector<Vec3> way = route_to(spot);
    float length = 0;
    for (std::size_t i = 1; i < way.size(); ++i) length += glm::distance(way[i - 1], way[i]);
    return std::max(length, spot.least_route);
  }

  std::vector<Vec3> route_to(const Spot& spot) override {
    if (surfaces_.is_clear(flyer_.capsule, {feet_, spot.feet})) return {feet_, spot.feet};
    std::vector<AirSpan> boxes;
    front_->trace_back(spot.cell, boxes);
    boxes.insert(boxes.end(), start_->nooks.rbegin(), start_->nooks.rend());
    std::ranges::reverse(boxes);
    effort_ += 4 * std::ssize(boxes);
    std::vector<Vec3> way = thread_boxes(air_->lattice(), boxes, start_->point, spot.feet);
    way.insert(way.begin(), feet_);
    return way;
  }

  void ask_for_tiles() const override {}  // The graph has.
  Effort take_effort() override { return std::exchange(effort_, 0) + surfaces_.take_effort(); }
  std::size_t bytes() const override {
    return sizeof(*this) + graph_.bytes() + (front_ ? front_->bytes() : 0) +
           reached_.capacity() * sizeof(AirCellId);
  }

 private:
  State set_out() {
    effort_ += 30;
    if (!graph_.approach(flyer_.capsule, feet_, start_)) return State::kAwaitsTiles;
    is_done_ = !start_;
    if (is_done_) return State::kDone;
    // A way may stray from the ring by as much as would fit in its length, there and back.
    const float spare = scope_.longest_route.value_or(scope_.detour()) - scope_.ring.most;
    Box room = ring_bounds_;
    room.add(feet_);
    room = room.grown(Vec3(std::clamp(spare / 2, 0.0F, range::kPositionQueryMaxDistance.max)));
    // Under the level is the underside of the ground.
    room.min.y = std::max(room.min.y, std::min(surfaces_.bounds().min.y, feet_.y));
    const AirLattice& lattice = air_->lattice();
    front_.emplace(graph_,
                   AirSpan{Int3(glm::floor(lattice.in_steps(room.min))),
                           Int3(glm::ceil(lattice.in_steps(room.max)))},
                   *start_, scope_.ring.centre);
    floor_ = room.min.y;
    return State::kGoing;
  }

  Box box_of(AirCellId cell) const { return air_->lattice().box(graph_.cell(cell).span); }

  // With the half step to the next cell, and only what is near the ring.
  Box share_of(AirCellId cell) const {
    const Box box = box_of(cell).grown(air_->lattice().step() / 2.0F);
    return {glm::max(glm::max(box.min, ring_bounds_.min), Vec3(-kInfinity, floor_, -kInfinity)),
            glm::min(box.max, ring_bounds_.max)};
  }

  void enter(AirCellId cell, float estimate) {
    const auto& [centre, least, most] = scope_.ring;
    if (glm::distance(nearest_in(box_of(cell), centre), centre) > most) return;
    if (reached_.empty()) {
      const float tile = AirBlock::kTileSteps * air_->lattice().step().x;
      last_estimate_ = scope_.longest_route.value_or(estimate + scope_.detour()) + kLeaning * most +
                       std::min(tile, glm::distance(feet_, centre));
    }
    reached_.push_back(cell);
  }

  void cover_reached(std::vector<Spot>& spots) {
    const auto& [centre, least, most] = scope_.ring;
    float room = 0;
    for (const AirCellId cell : reached_) room += volume_of(share_of(cell));
    const float ring =
        4 * kPi / 3 * (std::pow(most, 3.0F) - std::pow(std::min(least, 0.9F * most), 3.0F));
    const float spacing = std::max(std::cbrt(std::min(room, ring) / spread_.count),
                                   kLeastSpacing * flyer_.capsule.radius);
    const std::uint64_t seed = spread_.dice ? spread_.dice->below(1 << 24) : 0;
    if (!spread_.dice && scope_.ring.holds(feet_) && !is_shunned(feet_))
      spots.push_back({feet_, 0, nullptr, start_->cell});

    absl::flat_hash_set<std::uint64_t> taken;  // Cells overlap.
    for (const AirCellId cell : reached_) {
      const Box share = share_of(cell);
      const Int3 low(glm::floor((share.min - centre) / spacing));
      const Int3 size = glm::max(Int3(glm::floor((share.max - centre) / spacing)) - low + 1, 0);
      effort_ += 1 + size.x * size.y * size.z / 4;
      for (int i = 0; i < size.x * size.y * size.z; ++i) {
        const Int3 cube = low + Int3(i % size.x, i / size.x % size.y, i / size.x / size.y);
        const glm::u64vec3 bits(cube + (1 << 20));
        const std::uint64_t name = bits.x << 42U | bits.y << 21U | bits.z;
        Random dice(seed, name, 0);
        const Vec3 point =
            centre + (Vec3(cube) + Vec3{dice.unit(), dice.unit(), dice.unit()}) * spacing;
        const Vec3 feet = nearest_in(box_of(cell), point);
        if (share.contains({point, point}) && scope_.ring.holds(feet) && !is_shunned(feet) &&
            taken.insert(name).second) {
          spots.push_back({feet, glm::distance(feet_, feet), nullptr, cell});
        }
      }
    }
  }

  bool is_shunned(Vec3 feet) const {
    return flyer_.areas && flyer_.tolls_in({feet, feet}).find(feet, AreaRules::kShunned) != nullptr;
  }

  const std::shared_ptr<const Air> air_;
  const Flyer flyer_;
  Surfaces surfaces_;
  AirGraph graph_;
  const Scope scope_;
  Spread spread_;
  const Box ring_bounds_;
  const Vec3 feet_;
  bool is_done_;

  std::optional<AirApproach> start_;
  std::optional<AirFront> front_;
  float floor_ = 0;
  float last_estimate_ = kInfinity;  // At which the front stops.
  std::vector<AirCellId> reached_;   // That reach into the ring.
  Effort effort_ = 0;
};

}  // namespace

std::unique_ptr<Survey> survey_air(const Medium& medium, const Body& body, const Scope& scope,
                                   const Spread& spread) {
  return std::make_unique<AirSurvey>(medium, body, scope, spread);
}

}  // namespace wary
