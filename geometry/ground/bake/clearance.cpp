// Eight bodies at a time go down the tree of faces. A box is entered only if something in it could
// be nearer to one of them than what is known, so a prop of 100,000 triangles costs little more
// than a crate.
#include "geometry/ground/bake/clearance.h"

#include <algorithm>
#include <bit>

#include "geometry/trace/sweep.h"

namespace wary::bake {
namespace {

constexpr float kNegligible = 0.005F;  // Radii.

// Up to eight bodies, as one of the gait's capsules. Heights are stretched to make that round.
class Bodies {
 public:
  Bodies(Site& site, const Capsule& capsule, float lift, std::span<const Stance> stances)
      : site_(site),
        radius_(capsule.radius - std::min(kGraze, capsule.radius / 8)),
        margin_(kMargin * site.walker.capsule.radius),
        stretch_(std::max(1.0F, 2 * capsule.radius / (site.walker.capsule.height - lift))),
        floor_(stances[0].low) {
    const float height = site.walker.capsule.height;
    const float spare = std::max(0.0F, height - lift - 2 * capsule.radius);
    for (std::size_t i = 0; i < stances.size(); ++i) {
      const Stance& stance = stances[i];
      const float bottom = stance.low + lift + std::min(stance.early_rise, spare);
      x_[i] = stance.point.x;
      z_[i] = stance.point.y;
      base_[i] = stretched(bottom) + capsule.radius;
      top_[i] = std::max(base_[i], stretched(stance.high + height) - capsule.radius);
      reach_.add({at_height(stance.point, bottom), at_height(stance.point, stance.high + height)});
    }
    reach_ = reach_.grown(Vec3(1, 0, 1) * (radius_ + margin_ + site.cell));
  }

  // Lowers each of `gaps` to what the faces leave.
  void narrow(Lanes& gaps) {
    if (!site_.tree().empty()) visit(site_.tree().levels().size() - 1, 0, gaps);
  }

 private:
  float stretched(float y) const { return (y - floor_) * stretch_; }

  // To a point that is so far from the axis, sideways (squared) and beyond its ends.
  Lanes gap_to(Lanes across_squared, Lanes beyond) const {
    const Lanes width_squared = square(radius_) - beyond * beyond;
    Lanes gap = sqrt(across_squared) - sqrt(max(width_squared, 0)) - margin_;
    gap.take(width_squared <= 0, kInfinity);
    return gap;
  }

  bool may_narrow(const Box& box, Lanes gaps) const {
    const Lanes x = max(max(box.min.x - x_, x_ - box.max.x), 0);
    const Lanes z = max(max(box.min.z - z_, z_ - box.max.z), 0);
    const Lanes y = max(max(stretched(box.min.y) - top_, base_ - stretched(box.max.y)), 0);
    const Lanes least = gap_to(x * x + z * z, y) + kNegligible * radius_;
    return ((least < gaps) & (-site_.cell < gaps)).bits() != 0;
  }

  Lanes gap_to_edge(Vec3 start, Vec3 end) const {
    const Vec3 edge = end - start;
    const float across = std::max(edge.x * edge.x + edge.z * edge.z, 1e-20F);
    const Lanes x = x_ - start.x;
    const Lanes z = z_ - start.z;
    const Lanes ahead = x * edge.x + z * edge.z;
    const Lanes passing = clamp(ahead * (1 / across), 0, 1) * edge.y + start.y;
    const Lanes on_axis = clamp(passing, base_, top_) - start.y;
    const Lanes along = clamp((ahead + on_axis * edge.y) * (1 / (across + square(edge.y))), 0, 1);
    const Lanes dx = x - along * edge.x;
    const Lanes dz = z - along * edge.z;
    const Lanes y = along * edge.y + start.y;
    return gap_to(dx * dx + dz * dz, y - clamp(y, base_, top_));
  }

  void meet(const Face& face, Lanes& gaps) const {
    if (face.is_water()) return;
    Triangle corners = face.corners;
    for (Vec3& corner : corners) corner.y = stretched(corner.y);
    const Vec3 doubled = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (length_squared(doubled) < 1e-30F) return;
    const Vec3 normal = glm::normalize(doubled);

    // The point of the axis that is nearest to the plane, and its distance.
    const Lanes sideways = (x_ - corners[0].x) * normal.x + (z_ - corners[0].z) * normal.z;
    const Lanes y = std::abs(normal.y) < 1e-6F
                        ? base_
                        : clamp(corners[0].y - sideways * (1 / normal.y), base_, top_);
    const Lanes apart = sideways + (y - corners[0].y) * normal.y;
    const float upright = 1 - square(normal.y);
    const Lanes within = radius_ + (margin_ + max(gaps, 0)) * std::sqrt(std::max(upright, 0.0F));
    if ((abs(apart) < within).bits() == 0) return;

    Lanes inside = kInfinity;
    for (int i = 0, before = 2; i < 3; before = i++) {
      const Vec3 a = corners[before];
      const Vec3 inward = glm::cross(normal, corners[i] - a);
      inside = min(inside, (x_ - a.x) * inward.x + (y - a.y) * inward.y + (z_ - a.z) * inward.z);
      gaps = min(gaps, gap_to_edge(a, corners[i]));
    }
    const Lanes to_plane = gap_to(apart * apart * std::max(upright, 0.0F), apart * normal.y);
    gaps.take((0 <= inside) & (to_plane < gaps), to_plane);
    site_.spend(1);
  }

  void visit(std::size_t level, std::size_t node, Lanes& gaps) {
    const BoxLanes& boxes = site_.tree().levels()[level][node];
    unsigned lanes = boxes.overlapping(reach_);
    if (lanes == 0) return;
    if (++visits_ % 2 == 0) site_.spend(1);
    const Lanes distances = level > 0 ? boxes.distance_squared(reach_.centre()) : Lanes(0);
    while (lanes != 0) {
      int lane = std::countr_zero(lanes);
      for (unsigned rest = level > 0 ? lanes : 0; rest != 0; rest &= rest - 1) {
        if (distances[std::countr_zero(rest)] < distances[lane]) lane = std::countr_zero(rest);
      }
      lanes &= ~(1U << lane);
      if (!may_narrow(boxes.get(lane), gaps)) continue;
      const std::size_t child = node * Lanes::kCount + lane;
      level == 0 ? meet(site_.faces()[child], gaps) : visit(level - 1, child, gaps);
    }
  }

  Site& site_;
  const float radius_;
  const float margin_;
  const float stretch_;
  const float floor_;
  Lanes x_ = 0;
  Lanes z_ = 0;
  Lanes base_ = 0;  // The ends of the axis.
  Lanes top_ = 0;
  Box reach_;
  int visits_ = 0;
};

Lanes gaps_at(Site& site, std::span<const Stance> stances) {
  Lanes gaps = -kInfinity;
  gaps.take(Lanes::counting_from(0) < static_cast<float>(stances.size()), site.cell);
  // The margin must not make the steepest ground that it can walk on scrape the capsule.
  const Gait& gait = site.gait;
  const auto [radius, height] = site.walker.capsule;
  const float more_lift = std::min(kMargin * radius * gait.gradient(), 0.1F * height);
  const float lift = gait.wide().lift.y;
  Bodies(site, gait.wide().capsule,
         std::clamp(gait.over_slope() + more_lift, lift, lift + more_lift), stances)
      .narrow(gaps);
  if (const auto& narrow = gait.narrow()) {
    Bodies(site, narrow->capsule, narrow->lift.y + more_lift, stances).narrow(gaps);
  }
  site.spend(1);
  return gaps;
}

// The nodes of four columns by two, a floor at a time.
void measure_block(Site& site, Lattice& lattice, glm::ivec2 corner) {
  std::array<NodeId, Lanes::kCount> next{};
  for (int i = 0; i < 8; ++i) {
    const glm::ivec2 column = corner + glm::ivec2(i % 4, i / 4);
    if (Lattice::has_column(column)) next[i] = lattice.top_of(column);
  }
  for (;;) {
    float highest = -kInfinity;
    for (const NodeId id : next) highest = std::max(highest, lattice[id].y);
    if (highest == -kInfinity) return;
    std::array<NodeId, Lanes::kCount> ids{};
    std::array<Stance, Lanes::kCount> stances;
    std::size_t count = 0;
    for (NodeId& id : next) {
      if (lattice[id].y < highest - site.walker.capsule.height) continue;
      stances[count] = stance_at(site, lattice, lattice[id]);
      ids[count++] = std::exchange(id, lattice[id].below);
    }
    const Lanes gaps = gaps_at(site, {stances.data(), count});
    for (std::size_t i = 0; i < count; ++i) {
      lattice[ids[i]].gap = gaps[i];
      if (gaps[i] < 0) lattice[ids[i]].state = Node::State::kTooTight;
    }
  }
}

}  // namespace

// A stride carries the exact capsule past the instant at which it would touch the step after next.
// Rising early does the same here, so steep stairs are whole at any speed.
Stance stance_at(const Site& site, const Lattice& lattice, const Node& node) {
  const float rise = node.high - node.y;
  const float by_slope = site.cell * (std::abs(node.gradient.x) + std::abs(node.gradient.y));
  return {lattice.position(node), node.y, node.y, rise > by_slope + kSkin ? rise : 0};
}

float gap_at(Site& site, const Stance& stance) { return gaps_at(site, {&stance, 1})[0]; }

Chore measure_gaps(Site& site, Lattice& lattice) {
  for (int z = Lattice::kFirst; z <= Lattice::kLast; z += 2) {
    for (int x = Lattice::kFirst; x <= Lattice::kLast; x += 4) {
      measure_block(site, lattice, {x, z});
      co_yield site.take_effort();
    }
  }
}

}  // namespace wary::bake
