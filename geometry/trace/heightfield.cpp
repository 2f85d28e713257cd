#include "geometry/trace/heightfield.h"

#include <algorithm>

namespace wary {
namespace {

constexpr double kTouch = 1e-7;     // Metres or cells: far more than a double's rounding.
constexpr double kOverhang = 1e-3;  // Cells past the border, so no ray slips between two terrains.
constexpr double kEndless = std::numeric_limits<double>::infinity();

// Cells along a block's side.
constexpr int side_of(int tier) { return 1 << 2 * tier; }

glm::ivec2 cells_of(const Terrain& terrain) {
  return glm::ivec2(terrain.columns, terrain.rows()) - 1;
}

glm::ivec2 blocks_of(glm::ivec2 cells, int tier) { return (cells - 1) / side_of(tier) + 1; }

// More than a float of that size is ever off by.
double rounding_of(double size) { return 1e-4 + 1e-6 * std::abs(size); }

}  // namespace

// A ray over the grid: cells on the plan, and metres above the terrain's origin.
struct Heightfield::Line {
  glm::dvec2 start;
  glm::dvec2 span;
  double height;
  double rise;

  glm::dvec2 at(double fraction) const { return start + span * fraction; }
  double height_at(double fraction) const { return height + rise * fraction; }
};

Heightfield::Heightfield(const Terrain& terrain, MeshId id)
    : terrain_(&terrain),
      id_(id),
      cells_(cells_of(terrain)),
      cells_a_metre_(1.0 / terrain.spacing),
      bounds_(measure(terrain, UpAxis::kY).bounds) {
  tiers_[0].blocks = cells_;
  for (int tier = 1; tier <= kTiers; ++tier) {
    auto& [blocks, slabs] = tiers_[tier];
    blocks = blocks_of(cells_, tier);
    slabs.reserve(static_cast<std::size_t>(blocks.x) * blocks.y);
    const int side = side_of(tier);
    for (glm::ivec2 first(0); first.y < cells_.y; first.y += side) {
      for (first.x = 0; first.x < cells_.x; first.x += side) {
        slabs.push_back(fit_slab(first, side));
      }
    }
  }
}

std::size_t Heightfield::bytes_for(const Terrain& terrain) {
  std::size_t bytes = sizeof(Heightfield);
  for (int tier = 1; tier <= kTiers; ++tier) {
    const glm::ivec2 blocks = blocks_of(cells_of(terrain), tier);
    bytes += sizeof(Slab) * blocks.x * blocks.y;
  }
  return bytes;
}

Heightfield::Slab Heightfield::fit_slab(glm::ivec2 corner, int side) const {
  const glm::ivec2 first = glm::max(corner - side / 2, 0);
  const glm::ivec2 last = glm::min(corner + side + side / 2, cells_);
  const float along = terrain_->height(last) - terrain_->height(first);
  const float across = terrain_->height({last.x, first.y}) - terrain_->height({first.x, last.y});
  Vec2 slope = Vec2(along + across, along - across) / Vec2(2 * (last - first));
  if (std::isnan(slope.x)) slope = Vec2(0);

  double low = kEndless;
  double high = -kEndless;
  for (glm::ivec2 sample = first; sample.y <= last.y; ++sample.y) {
    for (sample.x = first.x; sample.x <= last.x; ++sample.x) {
      const double above =
          terrain_->height(sample) - glm::dot(glm::dvec2(slope), glm::dvec2(sample - corner));
      low = std::min(low, above);  // In this order, both pass over a NaN.
      high = std::max(high, above);
    }
  }
  if (low > high) return {};
  return {slope, static_cast<float>(low - rounding_of(low)),
          static_cast<float>(high + rounding_of(high))};
}

// ---- Rays

bool Heightfield::find_nearer(const Segment& ray, Bvh::Nearest& nearest, float from) const {
  const glm::dvec3 start = glm::dvec3(ray.start) - glm::dvec3(terrain_->origin);
  const glm::dvec3 span = glm::dvec3(ray.end) - glm::dvec3(ray.start);
  const Line line{glm::dvec2(start.x, start.z) * cells_a_metre_,
                  glm::dvec2(span.x, span.z) * cells_a_metre_, start.y, span.y};
  double enters = from;
  double leaves = nearest.fraction;
  for (int axis = 0; axis < 2; ++axis) {
    const double way = line.span[axis];
    const double to_first = -kOverhang - line.start[axis];
    const double to_last = cells_[axis] + kOverhang - line.start[axis];
    if (to_first <= std::min(way, 0.0) && to_last >= std::max(way, 0.0)) continue;
    if (way == 0) return false;
    enters = std::max(enters, std::min(to_first / way, to_last / way));
    leaves = std::min(leaves, std::max(to_first / way, to_last / way));
  }
  if (enters > leaves) return false;

  const double cells = std::max(std::abs(line.span.x), std::abs(line.span.y)) * (leaves - enters);
  const auto pieces = [&](int tier) { return static_cast<int>(cells / side_of(tier)) + 1; };
  if (cells < 2 * side_of(2)) return skim<1>(line, enters, leaves, pieces(1), nearest);
  if (cells < 2 * side_of(3)) return skim<2>(line, enters, leaves, pieces(2), nearest);
  if (cells < 2 * side_of(4)) return skim<3>(line, enters, leaves, pieces(3), nearest);
  return skim<kTiers>(line, enters, leaves, pieces(kTiers), nearest);
}

template <int kTier>
bool Heightfield::skim(const Line& line, double from, double until, int pieces,
                       Bvh::Nearest& nearest) const {
  constexpr double kSide = side_of(kTier);
  const Tier& tier = tiers_[kTier];
  const double half = (until - from) / (2 * pieces);
  const glm::dvec2 stride = line.span * (2 * half);
  glm::dvec2 at = line.at(from + half);  // The middle of a piece.
  double height = line.height_at(from + half);
  for (int piece = 0; piece < pieces; ++piece, at += stride, height += line.rise * (2 * half)) {
    const glm::ivec2 block = glm::min(glm::ivec2(at / kSide), tier.blocks - 1);
    const Slab& slab = tier.at(block);
    const glm::dvec2 slope(slab.slope);
    const double above = height - glm::dot(slope, at - glm::dvec2(block) * kSide);
    const double spread = std::abs(line.rise - glm::dot(slope, line.span)) * half;
    if (above - spread > slab.high || above + spread < slab.low) continue;

    const double first = from + half * (2 * piece);
    const double last = piece + 1 < pieces ? from + half * (2 * piece + 2) : until;
    if constexpr (kTier == 1) {
      if (march(line, first, last, nearest)) return true;
    } else {
      if (skim<kTier - 1>(line, first, last, side_of(1), nearest)) return true;
    }
  }
  return false;
}

bool Heightfield::march(const Line& line, double from, double until, Bvh::Nearest& nearest) const {
  glm::ivec2 cell(line.at(from));
  glm::ivec2 step(0);
  // On each axis, the fraction at which it next enters a cell, and that which crosses one.
  glm::dvec2 next(kEndless);
  glm::dvec2 stride(0);
  for (int axis = 0; axis < 2; ++axis) {
    if (line.span[axis] == 0) continue;
    const int ahead = line.span[axis] > 0 ? 1 : 0;
    const double inverse = 1 / line.span[axis];
    step[axis] = 2 * ahead - 1;
    next[axis] = (cell[axis] + ahead - line.start[axis]) * inverse;
    stride[axis] = std::abs(inverse);
  }
  while (true) {
    const double leaves = std::min(std::max(std::min(next.x, next.y), from), until);
    if (cross_cell(line, glm::clamp(cell, glm::ivec2(0), cells_ - 1), from, leaves, nearest))
      return true;
    if (leaves >= until) return false;
    from = leaves;
    const glm::ivec2 goes(next.x < next.y, next.x >= next.y);  // A branch would be guessed badly.
    cell += step * goes;
    next += stride * glm::dvec2(goes);
  }
}

bool Heightfield::cross_cell(const Line& line, glm::ivec2 cell, double from, double until,
                             Bvh::Nearest& nearest) const {
  // The other diagonal is the usual one in a mirror.
  const int side = terrain_->other_diagonal ? 1 : 0;
  const glm::dvec2 mirror(1 - 2 * side, 1);
  const glm::dvec2 entry = (line.at(from) - glm::dvec2(cell.x + side, cell.y)) * mirror;
  const glm::dvec2 span = line.span * mirror;
  const double first = terrain_->height({cell.x + side, cell.y});
  const double right = terrain_->height({cell.x + 1 - side, cell.y});
  const double left = terrain_->height({cell.x + side, cell.y + 1});
  const double last = terrain_->height({cell.x + 1 - side, cell.y + 1});

  // The first triangle ends where x passes y, and the second where y passes x.
  const std::array<glm::dvec2, 2> slopes{
      {{last - left, left - first}, {right - first, last - right}}};
  const double height = line.height_at(from) - first;
  bool found = false;
  for (int half = 0; half < 2; ++half) {
    const double gap = height - glm::dot(slopes[half], entry);
    const double rise = line.rise - glm::dot(slopes[half], span);
    const double change = rise * (until - from);
    // A hole's NaN fails this, and so does a ray that lies in the ground.
    if (!(std::abs(2 * gap + change) <= std::abs(change) + 2 * kTouch && std::abs(rise) > kTouch)) {
      continue;
    }
    const double further = std::clamp(-gap / rise, 0.0, until - from);
    const glm::dvec2 at = entry + span * further;
    if ((half == 0 ? at.x - at.y : at.y - at.x) > kTouch) continue;
    until = from + further;
    const glm::dvec2 downhill = -slopes[half] * mirror;
    nearest = {static_cast<float>(until), id_, Vec3(downhill.x, terrain_->spacing, downhill.y)};
    found = true;
  }
  return found;
}

// ---- Faces

Triangle Heightfield::triangle(glm::ivec2 cell, int half) const {
  const auto& [a, b, c] = terrain_->halves()[half];
  return {terrain_->point(cell + a), terrain_->point(cell + b), terrain_->point(cell + c)};
}

template <class Visit>
bool Heightfield::for_each_in(const Box& box, const Visit& visit) const {
  if (!bounds_.overlaps(box)) return true;
  const auto cell_at = [&](Vec3 corner, double outward) {
    glm::ivec2 cell;
    for (int axis = 0; axis < 2; ++axis) {
      const double origin = flat(terrain_->origin)[axis];
      const double at =
          std::clamp(flat(corner)[axis], flat(bounds_.min)[axis], flat(bounds_.max)[axis]);
      const double slack = outward * rounding_of(std::abs(at) + std::abs(origin));
      cell[axis] = static_cast<int>((at - origin + slack) * cells_a_metre_);
    }
    return glm::clamp(cell, glm::ivec2(0), cells_ - 1);
  };
  const glm::ivec2 first = cell_at(box.min, -1);
  const glm::ivec2 last = cell_at(box.max, 1);
  int tier = 0;
  while (tier < kTiers && std::max(last.x - first.x, last.y - first.y) >= side_of(tier + 1)) ++tier;
  return for_each_in(box, tier, first, last, visit);
}

// Among the cells from `first` to `last`.
template <class Visit>
bool Heightfield::for_each_in(const Box& box, int tier, glm::ivec2 first, glm::ivec2 last,
                              const Visit& visit) const {
  const auto visit_cell = [&](glm::ivec2 cell) {
    for (int half = 0; half < 2; ++half) {
      const Triangle corners = triangle(cell, half);
      if (std::isnan(corners[0].y + corners[1].y + corners[2].y)) continue;
      if (bounds_of(corners).overlaps(box) && !visit(cell, half, corners)) return false;
    }
    return true;
  };
  const int side = side_of(tier);
  const auto visit_block = [&](glm::ivec2 block) {
    const Slab& slab = tiers_[tier].at(block);
    const glm::dvec2 climb = glm::dvec2(slab.slope) * static_cast<double>(side);
    const double base = terrain_->origin.y;
    const double low = base + slab.low + std::min(climb.x, 0.0) + std::min(climb.y, 0.0);
    const double high = base + slab.high + std::max(climb.x, 0.0) + std::max(climb.y, 0.0);
    if (low > high || low - rounding_of(low) > box.max.y || high + rounding_of(high) < box.min.y) {
      return true;
    }
    return for_each_in(box, tier - 1, glm::max(first, block * side),
                       glm::min(last, block * side + (side - 1)), visit);
  };
  const glm::ivec2 low = first >> 2 * tier;
  const glm::ivec2 high = last >> 2 * tier;
  for (glm::ivec2 at = low; at.y <= high.y; ++at.y) {
    for (at.x = low.x; at.x <= high.x; ++at.x) {
      if (!(tier == 0 ? visit_cell(at) : visit_block(at))) return false;
    }
  }
  return true;
}

void Heightfield::gather(const Box& box, std::vector<Face>& faces) const {
  for_each_in(box, [&](glm::ivec2, int, const Triangle& corners) {
    faces.emplace_back(corners, id_, false);
    return true;
  });
}

bool Heightfield::list(const Box& box, std::uint32_t first, std::size_t most,
                       std::vector<std::uint32_t>& list) const {
  return for_each_in(box, [&](glm::ivec2 cell, int half, const Triangle&) {
    if (list.size() >= most) return false;
    list.push_back(first + 2 * (terrain_->columns * cell.y + cell.x) + half);
    return true;
  });
}

Face Heightfield::face(std::uint32_t number) const {
  const glm::ivec2 cell(number / 2 % terrain_->columns, number / 2 / terrain_->columns);
  return {triangle(cell, static_cast<int>(number % 2)), id_, false};
}

}  // namespace wary
