#include "geometry/air/sneak.h"

#include <algorithm>
#include <queue>

#include "geometry/air/lattice.h"
#include "geometry/ground/exposure.h"

namespace wary {
namespace {

constexpr float kMostPoints = 4000;  // Of the grid, about.
// In radii.
constexpr float kLeastSpacing = 3;
constexpr float kLeastRoom = 30;  // To each side of the shortest route,
constexpr float kHeadroom = 10;   // and over and under it.

class Sneak {
 public:
  Sneak(Surfaces& surfaces, const Flyer& flyer, std::span<const Vec3> route)
      : surfaces_(surfaces), flyer_(flyer), start_(route.front()) {
    for (const Vec3 point : route) room_.add(point);
    const float radius = flyer.capsule.radius;
    const float aside = std::max(kLeastRoom * radius, glm::length(room_.size()) / 3);
    const float floor = std::min(room_.min.y, surfaces.bounds().min.y);
    room_ = room_.grown({aside, kHeadroom * radius, aside});
    room_.min.y = std::max(room_.min.y, floor);
    const Vec3 size = room_.size();
    spacing_ = std::max({kLeastSpacing * radius, std::cbrt(size.x * size.y * size.z / kMostPoints),
                         std::sqrt(size.x * size.z / kMostPoints)});
    if (flyer.areas) tolls_ = flyer.tolls_in(room_);

    add_to_route(start_);
    for (std::size_t i = 1; i < route.size(); ++i) {
      const int pieces = static_cast<int>(glm::distance(route[i - 1], route[i]) / spacing_) + 1;
      for (int piece = 1; piece < pieces; ++piece) {
        add_to_route(glm::mix(route[i - 1], route[i], piece / static_cast<float>(pieces)));
      }
      add_to_route(route[i]);
    }
    goal_ = nodes_.size() - 1;
  }

  // Leaves `way` empty if zones bar every one.
  Chore search(std::vector<Vec3>& way) {
    for (offers_.push({0, 0, 0, 0}); !offers_.empty() && !nodes_[goal_].parent;) {
      const Offer offer = offers_.top();
      offers_.pop();
      if (nodes_[offer.to].parent) continue;
      const bool is_on_the_route = offer.to <= goal_ && offer.to <= offer.from + 1;
      if (!(is_on_the_route && offer.from <= offer.to) &&
          !is_clear(nodes_[offer.from].point, nodes_[offer.to].point)) {
        co_yield 1;
        continue;
      }
      nodes_[offer.to].parent = offer.from;
      spread(offer.to, offer.cost);
      co_yield 30;
    }
    if (!nodes_[goal_].parent) co_return;
    for (std::uint32_t node = goal_; node != 0; node = *nodes_[node].parent) {
      way.push_back(nodes_[node].point);
    }
    way.push_back(start_);
    std::ranges::reverse(way);
  }

  // Leaves out each point that it can fly past for no more.
  Chore straighten(std::vector<Vec3>& way) {
    std::size_t kept = 1;
    float so_far = price(way[0], way[1]);  // From the last that was kept.
    for (std::size_t i = 1; i + 1 < way.size(); ++i) {
      const float onward = price(way[i], way[i + 1]);
      const float straight = price(way[kept - 1], way[i + 1]);
      const bool skips =
          straight <= 1.001F * (so_far + onward) && is_clear(way[kept - 1], way[i + 1]);
      so_far = skips ? straight : onward;
      if (!skips) way[kept++] = way[i];
      co_yield 2;
    }
    way[kept++] = way.back();
    way.resize(kept);
  }

  float price(std::span<const Vec3> way) const {
    float sum = 0;
    for (std::size_t i = 1; i < way.size(); ++i) sum += price(way[i - 1], way[i]);
    return sum;
  }

 private:
  struct Node {
    Vec3 point;
    std::optional<std::uint32_t> parent;  // Once it is reached.
  };
  struct Offer {
    float estimate;
    float cost;
    std::uint32_t from;
    std::uint32_t to;

    bool operator<(const Offer& other) const {
      return std::tie(estimate, to, from) > std::tie(other.estimate, other.to, other.from);
    }
  };
  // A point of the grid, and those of the route that are nearest to it.
  struct Cell {
    std::vector<std::uint32_t> nodes;
    bool has_its_own = false;
  };

  Int3 cell_of(Vec3 point) const { return glm::round((point - start_) / spacing_); }
  Cell& cell_at(Int3 at) { return cells_[{at.x, at.y, at.z}]; }
  bool is_clear(Vec3 from, Vec3 to) { return surfaces_.is_clear(flyer_.capsule, {from, to}); }

  float fare(Vec3 from, Vec3 to) const {
    return glm::distance(from, to) *
           (tolls_.empty() || from == to ? 1 : tolls_.rate({from, to}, 1));
  }
  float price(Vec3 from, Vec3 to) const {
    return fare(from, to) + flyer_.exposure->surcharge(from, to);
  }

  void add_to_route(Vec3 point) {
    cell_at(cell_of(point)).nodes.push_back(nodes_.size());
    nodes_.push_back({point});
  }

  const Cell& open(Int3 at) {
    Cell& cell = cell_at(at);
    const Vec3 point = start_ + Vec3(at) * spacing_;
    if (!std::exchange(cell.has_its_own, true) && room_.contains({point, point}) &&
        surfaces_.fits(flyer_.capsule, point)) {
      cell.nodes.push_back(nodes_.size());
      nodes_.push_back({point});
    }
    return cell;
  }

  // A leg is priced by its ends, which spares nearly all the rays.
  void spread(std::uint32_t from, float cost) {
    Exposure& exposure = *flyer_.exposure;
    const Vec3 here = nodes_[from].point;
    const float shown = exposure.shows(here) ? 0.5F : 0;
    for (int i = 0; i < 27; ++i) {
      for (const std::uint32_t to : open(cell_of(here) + Int3(i % 3, i / 3 % 3, i / 9) - 1).nodes) {
        if (nodes_[to].parent) continue;
        const Vec3 there = nodes_[to].point;
        const float share = shown + (exposure.shows(there) ? 0.5F : 0);
        const float sum =
            cost + fare(here, there) + (exposure.cost() - 1) * share * glm::distance(here, there);
        if (sum < kInfinity)
          offers_.push({sum + glm::distance(there, nodes_[goal_].point), sum, from, to});
      }
    }
  }

  Surfaces& surfaces_;
  const Flyer& flyer_;
  const Vec3 start_;
  Box room_;
  float spacing_;
  Tolls tolls_;
  std::vector<Node> nodes_;  // The route's come first, up to `goal_`.
  std::uint32_t goal_;
  absl::flat_hash_map<std::array<int, 3>, Cell> cells_;
  std::priority_queue<Offer> offers_;
};

}  // namespace

Chore sneak(Surfaces& surfaces, const Flyer& flyer, std::vector<Vec3>& points) {
  float surcharge = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    surcharge += flyer.exposure->surcharge(points[i - 1], points[i]);
    co_yield 1;
  }
  if (surcharge == 0) co_return;
  Sneak grid(surfaces, flyer, points);
  std::vector<Vec3> way;
  for (Chore part = grid.search(way); part.resume();) co_yield part.spent();
  if (way.empty()) co_return;
  for (Chore part = grid.straighten(way); part.resume();) co_yield part.spent();
  if (grid.price(way) < grid.price(points)) points = std::move(way);
}

}  // namespace wary
