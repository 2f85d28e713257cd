#include "geometry/air/legs.h"

#include <algorithm>

#include "geometry/air/graph.h"

namespace wary {
namespace {

// Of a radius: how far it likes to pass from a portal's edges, and from any surface.
constexpr float kPortalBerth = 0.67F;
constexpr float kBerth = 0.3F;
constexpr float kSlightBend = 0.2F;  // Radii off the line.

constexpr float kSwingSeconds = 0.1F;  // Of flight, by which it goes wide of a turn right back.

struct Portal {
  Box box;     // On the near side.
  Vec3 cross;  // From there to the far side.
};

Portal portal_between(const AirLattice& lattice, const AirSpan& from, const AirSpan& to) {
  const Box near = lattice.box(from.facing(to));
  const Vec3 berth = lattice.step() * (kPortalBerth * AirLattice::kStepsARadius);
  return {near.grown(-glm::min(berth, near.size() / 2.0F)),
          lattice.point(to.facing(from).min) - near.min};
}

float distance_from_line(Vec3 point, Vec3 from, Vec3 to) {
  const float along =
      glm::dot(point - from, to - from) / std::max(length_squared(to - from), 1e-12F);
  return glm::distance(point, glm::mix(from, to, std::clamp(along, 0.0F, 1.0F)));
}

// Says which shortcuts to take.
class Judge {
 public:
  Judge(Surfaces& surfaces, const Capsule& capsule)
      : surfaces_(surfaces),
        capsule_(capsule),
        lowered_(kUp * (kBerth * std::min(capsule.radius, capsule.height / 2))),
        padded_{capsule.radius * (1 + kBerth), capsule.height + 2 * lowered_.y} {}

  bool is_cramped(Vec3 feet) { return !surfaces_.fits(padded_, feet - lowered_); }
  // It keeps its berth, or from a cramped start, gets no nearer to what cramps it.
  bool is_roomy(Vec3 from, Vec3 to) {
    return surfaces_.is_clear(padded_, {from - lowered_, to - lowered_});
  }
  // Only between two cramped places may it brush past things.
  bool allows(Vec3 from, bool from_is_cramped, Vec3 to) {
    if (!is_cramped(to)) return is_roomy(from, to);
    return from_is_cramped ? surfaces_.is_clear(capsule_, {from, to}) : is_roomy(to, from);
  }

 private:
  Surfaces& surfaces_;
  const Capsule capsule_;
  const Vec3 lowered_;
  const Capsule padded_;
};

// Goes from each point that it keeps to about the farthest that it can, by doubling and halving.
Chore skip_points(Surfaces& surfaces, Judge& judge, std::vector<Vec3>& points) {
  std::size_t kept = 1;
  for (std::size_t from = 0; from + 1 < points.size();) {
    const bool is_cramped = judge.is_cramped(points[from]);
    std::size_t good = from + 1;
    std::size_t bad = points.size();
    while (good + 1 < bad) {
      const std::size_t next =
          bad == points.size() ? std::min(2 * good - from + 1, bad - 1) : (good + bad) / 2;
      (judge.allows(points[from], is_cramped, points[next]) ? good : bad) = next;
      co_yield surfaces.take_effort();
    }
    points[kept++] = points[from = good];
  }
  points.resize(kept);
}

// Moves `corner` toward `next`, as far as `anchor` keeps it in view.
void slide(Judge& judge, Vec3 anchor, Vec3& corner, Vec3 next) {
  Vec3 stride = next - corner;
  for (int halvings = 0; halvings < 3; ++halvings) {
    stride /= 2;
    if (judge.is_roomy(anchor, corner + stride)) corner += stride;
  }
}

// The corners that are left lie on portals, which may be far from what they go round.
Chore tighten(Surfaces& surfaces, Judge& judge, Capsule capsule, std::vector<Vec3>& points) {
  std::size_t kept = 1;
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Vec3 before = points[kept - 1];
    const Vec3 after = points[i + 1];
    Vec3 corner = points[i];
    const bool is_slight = distance_from_line(corner, before, after) < kSlightBend * capsule.radius;
    if (!(is_slight ? surfaces.is_clear(capsule, {before, after})
                    : judge.allows(before, judge.is_cramped(before), after))) {
      slide(judge, before, corner, after);
      slide(judge, after, corner, before);
      points[kept++] = corner;
    }
    co_yield surfaces.take_effort();
  }
  points[kept++] = points.back();
  points.resize(kept);
}

// Moves corners outward, so that there is room to curve through them.
Chore widen(Surfaces& surfaces, Judge& judge, Flyer flyer, std::vector<Vec3>& points) {
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Vec3 before = points[i] - points[i - 1];
    const Vec3 after = points[i] - points[i + 1];
    const Vec3 outward = (direction_or(before, Vec3(0)) + direction_or(after, Vec3(0))) / 2.0F;
    for (const float share : {1.0F, 0.4F}) {
      const Vec3 swing = outward * (share * kSwingSeconds * flyer.speed);
      if (glm::length(swing) < kSlightBend * flyer.capsule.radius) break;
      const Vec3 wide = points[i] + swing;
      if (!judge.is_roomy(points[i - 1], wide) || !judge.is_roomy(points[i + 1], wide)) continue;
      points[i] = wide;
      break;
    }
    co_yield surfaces.take_effort();
  }
}

}  // namespace

std::vector<Vec3> thread_boxes(const AirLattice& lattice, std::span<const AirSpan> boxes,
                               Vec3 start, Vec3 end) {
  std::vector<Portal> portals;
  std::vector<Vec3> thread{start};
  for (std::size_t i = 1; i < boxes.size(); ++i) {
    portals.push_back(portal_between(lattice, boxes[i - 1], boxes[i]));
    thread.push_back(nearest_in(portals.back().box, thread.back()));
  }
  thread.push_back(end);
  // Pulling each point toward far ones first spares many rounds of pulling toward near ones.
  for (const std::size_t reach : {8, 4, 2, 2, 1, 1, 1}) {
    for (std::size_t i = 1; i <= portals.size(); ++i) {
      thread[i] = crossing(portals[i - 1].box, thread[i - std::min(i, reach)],
                           thread[std::min(i + reach, thread.size() - 1)]);
    }
  }
  std::vector<Vec3> points{start};
  for (std::size_t i = 1; i <= portals.size(); ++i)
    points.insert(points.end(), {thread[i], thread[i] + portals[i - 1].cross});
  points.push_back(end);
  return points;
}

Chore straighten(Surfaces& surfaces, Flyer flyer, std::vector<Vec3>& points) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() == 1) points.push_back(points[0]);
  Judge judge(surfaces, flyer.capsule);
  for (Chore part = skip_points(surfaces, judge, points); part.resume();) co_yield part.spent();
  for (Chore part = tighten(surfaces, judge, flyer.capsule, points); part.resume();)
    co_yield part.spent();
  for (Chore part = widen(surfaces, judge, flyer, points); part.resume();) co_yield part.spent();
}

}  // namespace wary
