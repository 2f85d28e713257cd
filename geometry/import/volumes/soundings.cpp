#include "geometry/import/volumes/soundings.h"

#include <algorithm>
#include <utility>

namespace wary::importer {
namespace {

using Point = glm::dvec2;
using Place = Sounding::Place;

// Metres.
constexpr double kFinestCell = 0.1;
constexpr double kBeside = 0.5;
constexpr float kAwash = 0.02F;  // Ground that is no farther under the surface is a bank.

glm::ivec2 grid_for(const Plot& plot, double most_cells) {
  const double side = std::max(kFinestCell, std::sqrt(plot.area() / most_cells));
  return glm::clamp(glm::round(plot.size / side), 1.0, most_cells);
}

void note(Sounding& cell, float height, float bed, bool faces_up) {
  if (height < cell.surface - kAwash) {
    if (height <= cell.under) return;
    cell.under = height;
    cell.bed = bed;
    return;
  }
  cell.banks += faces_up ? 1 : -1;
  if (height < cell.over || (height == cell.over && !faces_up)) {
    cell.over = height;
    cell.buried = faces_up;
  }
}

}  // namespace

bool Sounding::is_open() const {
  constexpr float kLeastAir = 0.5F;  // Metres.
  return !buried && banks <= 0 && over - surface > kLeastAir;
}

bool Sounding::is_dry_ground() const {
  // A storey that is one face thick looks like a bank from below.
  constexpr float kLowestCeiling = 2;  // Metres from the surface, as is this.
  constexpr float kLowestFloor = 5;
  const bool may_be_a_room = over - surface > kLowestCeiling && surface - under < kLowestFloor;
  return place == Place::kAway && under > -kInfinity && (!buried || may_be_a_room);
}

Soundings::Soundings(const Piece& surface, const Plot& plot, double most_cells)
    : plot_(plot),
      size_(grid_for(plot, most_cells)),
      cell_size_(plot.size / Point(size_)),
      cells_(size_.x * size_.y) {
  const auto cover = [](Sounding& cell, float height) {
    cell.surface = cell.place == Place::kOn ? std::max(cell.surface, height) : height;
    cell.place = Place::kOn;
  };
  for (const Triangle& face : surface) each_cell_of(face, cover);
  // A brook may run between the cells' middles.
  for (const auto& [a, b, c] : surface) {
    const Vec3 middle = a / 3.0F + b / 3.0F + c / 3.0F;
    const glm::ivec2 at =
        glm::clamp(plot_.offset_of(middle) / cell_size_, Point(0), Point(size_ - 1));
    Sounding& cell = cells_[at.y * size_.x + at.x];
    if (cell.place != Place::kOn) cover(cell, middle.y);
  }
  spread_surface();
}

template <class Visit>
void Soundings::each_cell_of(const Triangle& face, Visit visit) {
  constexpr double kSlack = 1e-9;  // So that nothing falls between two faces.
  // Just off centre, or a quad's diagonal would run through cells' middles, and count twice there.
  const Point middle(0.50013, 0.49971);
  const auto in_cells = [&](Vec3 corner) { return plot_.offset_of(corner) / cell_size_ - middle; };
  const Point a = in_cells(face[0]);
  const Point b = in_cells(face[1]);
  const Point c = in_cells(face[2]);
  const auto cross = [](Point u, Point v) { return u.x * v.y - u.y * v.x; };
  const double whole = cross(b - a, c - a);
  if (!std::isnormal(whole)) return;
  const Point least = glm::ceil(glm::min(a, glm::min(b, c)) - kSlack);
  const Point most = glm::floor(glm::max(a, glm::max(b, c)) + kSlack);
  const glm::ivec2 low = glm::clamp(least, Point(0), Point(size_));
  const glm::ivec2 high = glm::clamp(most, Point(-1), Point(size_ - 1));
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const double to_b = cross(Point(x, y) - a, c - a) / whole;
      const double to_c = cross(b - a, Point(x, y) - a) / whole;
      if (std::min({to_b, to_c, 1 - to_b - to_c}) < -kSlack) continue;
      const double rise = to_b * (face[1].y - face[0].y) + to_c * (face[2].y - face[0].y);
      visit(cells_[y * size_.x + x], static_cast<float>(face[0].y + rise));
    }
  }
}

// Outward from the water, a ring of cells at a time.
void Soundings::spread_surface() {
  std::vector<bool> reached(cells_.size());
  std::vector<int> ring;
  for (int i = 0; i < std::ssize(cells_); ++i) {
    reached[i] = cells_[i].place == Place::kOn;
    if (reached[i]) ring.push_back(i);
  }
  const double side = std::max(cell_size_.x, cell_size_.y);
  for (int steps = 1; !ring.empty(); ++steps) {
    const Place place = steps == 1 || steps * side <= kBeside ? Place::kBeside : Place::kAway;
    for (const int from : std::exchange(ring, {})) {
      for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const glm::ivec2 at = glm::ivec2(from % size_.x, from / size_.x) + step;
        const int to = at.y * size_.x + at.x;
        if (at != glm::clamp(at, glm::ivec2(0), size_ - 1) || reached[to]) continue;
        reached[to] = true;
        cells_[to] = {.surface = cells_[from].surface, .place = place};
        ring.push_back(to);
      }
    }
  }
}

Plot Soundings::plot_of(glm::ivec2 low, glm::ivec2 high) const {
  return {plot_.point_at(Point(low) * cell_size_), plot_.along, Point(high - low) * cell_size_};
}

Box Soundings::bounds() const {
  constexpr float kFar = 1e30F;
  return plot_.cube(-kFar, kFar)(Box{Vec3(0), Vec3(1)});
}

void Soundings::meet(const Triangle& face) {
  const bool faces_up = area_in_plan(face) > 0;
  const float lowest = std::min({face[0].y, face[1].y, face[2].y});
  const auto most_fall = static_cast<float>(cell_size_.x + cell_size_.y);
  each_cell_of(face, [&](Sounding& cell, float height) {
    note(cell, height, std::max(lowest, height - most_fall), faces_up);
  });
}

void Soundings::meet(const Terrain& terrain, const Frame& frame) {
  if (terrain.columns < 2 || terrain.rows() < 2) return;
  const Vec2 last(terrain.columns - 1, terrain.rows() - 1);
  const float base = frame.point_in(terrain.origin).y;
  for (int i = 0; i < std::ssize(cells_); ++i) {
    const Point middle = plot_.point_at((Point(i % size_.x, i / size_.x) + 0.5) * cell_size_);
    const Vec3 offset = (frame.point_out(at_height(middle, 0)) - terrain.origin) / terrain.spacing;
    const Vec2 at(offset.x, frame.up == UpAxis::kY ? offset.z : offset.y);
    if (!(at.x >= 0 && at.y >= 0 && at.x < last.x && at.y < last.y)) continue;
    const auto corner = [&](int x, int y) {
      return base + frame.length_in(terrain.height(glm::ivec2(at) + glm::ivec2(x, y)));
    };
    const Vec2 share = glm::fract(at);
    const float height = glm::mix(glm::mix(corner(0, 0), corner(1, 0), share.x),
                                  glm::mix(corner(0, 1), corner(1, 1), share.x), share.y);
    if (std::isnan(height)) continue;
    note(cells_[i], height, std::min({corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)}),
         true);
  }
}

}  // namespace wary::importer
