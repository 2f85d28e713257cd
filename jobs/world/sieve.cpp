#include "jobs/world/sieve.h"

// Highway includes this file again for each kind of vector unit.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jobs/world/sieve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wary::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Columns = PackedPoints::Columns;
using LeafTag = hn::CappedTag<float, Lanes::kCount>;
using WideTag = hn::CappedTag<float, 2 * Lanes::kCount>;

// Some points, as seen from a sieve's centre.
template <class Tag>
struct Offsets {
  HWY_INLINE Offsets(const float* xs, const float* ys, const float* zs, Vec3 centre)
      : x(hn::LoadU(Tag(), xs) - hn::Set(Tag(), centre.x)),
        y(hn::LoadU(Tag(), ys) - hn::Set(Tag(), centre.y)),
        z(hn::LoadU(Tag(), zs) - hn::Set(Tag(), centre.z)),
        distance_squared(x * x + y * y + z * z) {}

  // A point at `along` and `aside` from the axis is aside * cos - along * sin outside the cone.
  HWY_INLINE hn::Mask<Tag> are_in(const Funnel& funnel) const {
    const Tag tag;
    const auto along = x * hn::Set(tag, funnel.axis.x) + y * hn::Set(tag, funnel.axis.y) +
                       z * hn::Set(tag, funnel.axis.z);
    const auto allowed = along * hn::Set(tag, funnel.sin) + hn::Set(tag, funnel.margin);
    const auto aside_squared = distance_squared * hn::Set(tag, 0.9999F) - along * along;
    return hn::And(hn::Zero(tag) <= allowed,
                   aside_squared * hn::Set(tag, square(funnel.cos)) <= allowed * allowed);
  }

  hn::Vec<Tag> x, y, z, distance_squared;
};

unsigned in_funnel(const PointLanes& points, const Sieve& sieve) {
  const LeafTag tag;
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < Lanes::kCount; lane += hn::Lanes(tag)) {
    const Offsets<LeafTag> offsets(points.x.data() + lane, points.y.data() + lane,
                                   points.z.data() + lane, sieve.centre);
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, offsets.are_in(sieve.funnel), bytes.data());
    bits |= unsigned{bytes[0]} << lane;
  }
  return bits;
}

void pack(std::span<const PointLanes> leaves, std::span<const std::uint32_t> chosen,
          std::uint32_t first_place, Box box, Columns& out) {
  const LeafTag tag;
  const hn::RebindToUnsigned<LeafTag> words;
  const std::array columns{out.x.data(), out.y.data(), out.z.data()};
  std::uint32_t* const places = out.places.data();
  std::size_t count = out.count;
  for (const std::uint32_t leaf : chosen) {
    for (std::size_t lane = 0; lane < Lanes::kCount; lane += hn::Lanes(tag)) {
      const auto x = hn::LoadU(tag, leaves[leaf].x.data() + lane);
      const auto y = hn::LoadU(tag, leaves[leaf].y.data() + lane);
      const auto z = hn::LoadU(tag, leaves[leaf].z.data() + lane);
      const auto within = [&](auto values, float min, float max) {
        return hn::And(hn::Set(tag, min) <= values, values <= hn::Set(tag, max));
      };
      const auto kept =
          hn::And(hn::And(within(x, box.min.x, box.max.x), within(y, box.min.y, box.max.y)),
                  within(z, box.min.z, box.max.z));
      hn::StoreU(hn::Compress(x, kept), tag, columns[0] + count);
      hn::StoreU(hn::Compress(y, kept), tag, columns[1] + count);
      hn::StoreU(hn::Compress(z, kept), tag, columns[2] + count);
      const auto own =
          hn::Iota(words, 0) + hn::Set(words, first_place + leaf * Lanes::kCount + lane);
      hn::StoreU(hn::Compress(own, hn::RebindMask(words, kept)), words, places + count);
      count += hn::CountTrue(tag, kept);
    }
  }
  hn::StoreU(hn::Set(WideTag(), kInfinity), WideTag(), columns[0] + count);
  out.count = count;
}

// Each goes to the place that is the number of those that are nearer, which takes no branches.
// Returns false if two have gone to one place.
HWY_INLINE bool sort_by_counting(Columns& in, std::size_t count) {
  const WideTag tag;
  float* const distances = in.passed_distances.data();
  const std::uint32_t* const places = in.passed_places.data();
  PackedPoints::Sifted* const sifted = in.sifted.data();
  hn::StoreU(hn::Set(tag, kInfinity), tag, distances + count);
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t nearer = 0;
    for (std::size_t first = 0; first < count; first += hn::Lanes(tag)) {
      nearer += hn::CountTrue(tag, hn::LoadU(tag, distances + first) < hn::Set(tag, distances[i]));
    }
    sifted[nearer] = {distances[i], places[i]};
    total += nearer;
  }
  return 2 * total + count == count * count;
}

PackedPoints::Answer sift(Columns& in, const Sieve& given) {
  constexpr std::size_t kMostCounted = 64;
  const WideTag tag;
  const hn::RebindToUnsigned<WideTag> words;
  const Sieve sieve = given;  // Copies stay in registers while the answer is written.
  const std::array columns{in.x.data(), in.y.data(), in.z.data()};
  const std::span all(in.places.data(), in.count);
  float* const distances = in.passed_distances.data();
  std::uint32_t* const places = in.passed_places.data();
  std::size_t count = 0;
  for (std::size_t i = 0; i < all.size(); i += hn::Lanes(tag)) {
    const Offsets<WideTag> offsets(columns[0] + i, columns[1] + i, columns[2] + i, sieve.centre);
    auto passed = offsets.distance_squared <= hn::Set(tag, sieve.radius_squared());
    if (sieve.funnel.cos > 0) passed = hn::And(passed, offsets.are_in(sieve.funnel));
    hn::StoreU(hn::Compress(offsets.distance_squared, passed), tag, distances + count);
    hn::StoreU(hn::Compress(hn::LoadU(words, &all[i]), hn::RebindMask(words, passed)), words,
               places + count);
    count += hn::CountTrue(tag, passed);
  }
  const bool is_in_order = count <= kMostCounted && sort_by_counting(in, count);
  for (std::size_t i = 0; !is_in_order && i < count; ++i) in.sifted[i] = {distances[i], places[i]};
  return {std::span(in.sifted).first(count), is_in_order};
}

}  // namespace wary::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wary {

HWY_EXPORT(in_funnel);
HWY_EXPORT(pack);
HWY_EXPORT(sift);

unsigned in_funnel(const PointLanes& points, const Sieve& sieve) {
  return sieve.funnel.cos > 0 ? HWY_DYNAMIC_DISPATCH(in_funnel)(points, sieve) : ~0U;
}

void PackedPoints::add(std::span<const PointLanes> leaves, std::span<const std::uint32_t> chosen,
                       std::uint32_t first_place, const Box& box) {
  Columns& all = columns_;
  if (const std::size_t room = all.count + (chosen.size() + 2) * Lanes::kCount;
      room > all.x.size()) {
    const auto grow = [room](auto&... each) { (each.resize(room), ...); };
    grow(all.x, all.y, all.z, all.places, all.passed_distances, all.passed_places, all.sifted);
  }
  HWY_DYNAMIC_DISPATCH(pack)(leaves, chosen, first_place, box, all);
}

PackedPoints::Answer PackedPoints::sift(const Sieve& sieve) {
  return columns_.count > 0 ? HWY_DYNAMIC_DISPATCH(sift)(columns_, sieve) : Answer{{}, true};
}

}  // namespace wary
#endif
