#include "geometry/trace/terrains.h"

#include <algorithm>
#include <bit>

namespace wary {
namespace {

constexpr float kSeam = 0.01F;  // Metres: more than rounding leaves between two that meet.

}  // namespace

Terrains::Terrains(std::span<const Terrain> terrains, MeshId first_id) {
  std::vector<Heightfield> fields;
  std::vector<BoxTree::Item> items;
  for (std::uint32_t i = 0; i < terrains.size(); ++i) {
    const Box bounds = fields.emplace_back(terrains[i], first_id + i).bounds();
    if (!bounds.empty()) items.push_back({bounds.grown(Vec3(kSeam)), i});
    bounds_.add(bounds);
  }
  BoxTree::put_in_order(items);
  tree_.fit(items);
  std::uint32_t numbers = 0;
  for (const BoxTree::Item& item : items) {
    first_numbers_.push_back(numbers);
    numbers += fields_.emplace_back(std::move(fields[item.id])).numbers();
  }
}

// Not by BoxTree::overlapping(), whose last answer the caller may still be reading.
template <class Visit>
void Terrains::for_each_near(const Box& box, const Visit& visit) const {
  if (fields_.size() == 1) return visit(0);
  if (!empty()) for_each_under(tree_.levels().size() - 1, 0, box, visit);
}

template <class Visit>
void Terrains::for_each_under(std::size_t level, std::size_t node, const Box& box,
                              const Visit& visit) const {
  for (unsigned bits = tree_.levels()[level][node].overlapping(box); bits != 0; bits &= bits - 1) {
    const std::size_t child = node * Lanes::kCount + std::countr_zero(bits);
    level == 0 ? visit(child) : for_each_under(level - 1, child, box, visit);
  }
}

bool Terrains::trace(const Segment& ray, Bvh::Nearest& nearest, float from) const {
  bool found = false;
  for_each_near(box_around(ray.start, ray.end), [&](std::size_t place) {
    found = fields_[place].find_nearer(ray, nearest, from) || found;
  });
  return found;
}

void Terrains::gather(const Box& box, std::vector<Face>& faces) const {
  for_each_near(box, [&](std::size_t place) { fields_[place].gather(box, faces); });
}

bool Terrains::list(const Box& box, std::uint32_t first, std::size_t most,
                    std::vector<std::uint32_t>& list) const {
  bool whole = true;
  for_each_near(box, [&](std::size_t place) {
    whole = whole && fields_[place].list(box, first + first_numbers_[place], most, list);
  });
  return whole;
}

Face Terrains::face(std::uint32_t number) const {
  const auto first = std::ranges::upper_bound(first_numbers_, number) - 1;
  return fields_[first - first_numbers_.begin()].face(number - *first);
}

}  // namespace wary
