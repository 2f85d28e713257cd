#include "geometry/trace/kernels.h"

// Highway includes this file again for each kind of vector unit.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/trace/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wary::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Cramer's rule in plan, with nothing divided: the line meets each wall `depth` / `whole` of the
// way.
unsigned hide_behind(std::span<const WallBlock> walls, Vec3 eye, Vec3 base,
                     std::span<const float> heights) {
  constexpr float kDoubt = 2e-6F;  // Of a product of two lengths: over ten times its rounding.
  const hn::CappedTag<float, WallBlock::kCount> tag;
  const auto span_x = hn::Set(tag, base.x - eye.x);
  const auto span_z = hn::Set(tag, base.z - eye.z);
  unsigned hidden = 0;
  for (const WallBlock& block : walls) {
    for (std::size_t lane = 0; lane < WallBlock::kCount; lane += hn::Lanes(tag)) {
      const auto ax = hn::Load(tag, &block.x[lane]) - hn::Set(tag, eye.x);
      const auto az = hn::Load(tag, &block.z[lane]) - hn::Set(tag, eye.z);
      const auto bx = hn::Load(tag, &block.other_x[lane]) - hn::Set(tag, eye.x);
      const auto bz = hn::Load(tag, &block.other_z[lane]) - hn::Set(tag, eye.z);
      const auto area = ax * bz - az * bx;
      const auto sign = hn::And(area, hn::SignBit(tag));
      const auto past_post = hn::Xor(ax * span_z - az * span_x, sign);
      const auto short_of_other = hn::Xor(bz * span_x - bx * span_z, sign);
      const auto depth = hn::Abs(area);
      const auto whole = past_post + short_of_other;
      const auto inside =
          hn::Min(hn::Min(past_post, short_of_other), hn::Min(depth, whole - depth));
      if (hn::AllFalse(tag, hn::Zero(tag) < inside)) continue;

      const auto size = hn::Abs(ax) + hn::Abs(az) + hn::Abs(bx) + hn::Abs(bz) +
                        (hn::Abs(span_x) + hn::Abs(span_z));
      const auto doubt = size * size * hn::Set(tag, kDoubt);
      const auto floor = hn::Load(tag, &block.low[lane]) - hn::Set(tag, eye.y);
      const auto ceiling = hn::Load(tag, &block.high[lane]) - hn::Set(tag, eye.y);
      for (std::size_t i = 0; i < heights.size(); ++i) {
        const auto rise = hn::Set(tag, (base.y + heights[i]) - eye.y);
        const auto room = hn::Min(depth * rise - floor * whole, ceiling * whole - depth * rise);
        const auto slack = doubt * (hn::Abs(floor) + hn::Abs(ceiling) + hn::Abs(rise));
        const bool misses = hn::AllFalse(tag, hn::And(doubt < inside, slack < room));
        hidden |= static_cast<unsigned>(!misses) << i;
      }
    }
    if (hidden + 1 == 1U << heights.size()) break;
  }
  return hidden;
}

using RayTag = hn::CappedTag<float, RayBlock::kCount>;
using Rays = hn::Vec<RayTag>;

HWY_INLINE Rays along(Rays x, Rays y, Rays z, Vec3 normal) {
  const RayTag tag;
  return x * hn::Set(tag, normal.x) + y * hn::Set(tag, normal.y) + z * hn::Set(tag, normal.z);
}

void cast_at(std::span<const Pyramid> faces, std::span<const RayBlock> rays, float* distances) {
  const RayTag tag;
  for (const RayBlock& block : rays) {
    for (std::size_t lane = 0; lane < RayBlock::kCount; lane += hn::Lanes(tag)) {
      const Rays x = hn::Load(tag, &block.x[lane]);
      const Rays y = hn::Load(tag, &block.y[lane]);
      const Rays z = hn::Load(tag, &block.z[lane]);
      Rays nearest = hn::Set(tag, kInfinity);
      for (const Pyramid& face : faces) {
        const Rays closing = along(x, y, z, face.base);
        const Rays inward =
            hn::Min(hn::Min(along(x, y, z, face.sides[0]), along(x, y, z, face.sides[1])),
                    along(x, y, z, face.sides[2]));
        const auto meets = hn::And(hn::Zero(tag) <= inward, hn::Zero(tag) < closing);
        const Rays distance = hn::Set(tag, face.height) / closing;
        nearest = hn::IfThenElse(meets, hn::Min(distance, nearest), nearest);
      }
      hn::StoreU(nearest, tag, distances + lane);
    }
    distances += RayBlock::kCount;
  }
}

}  // namespace wary::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wary {

HWY_EXPORT(hide_behind);
HWY_EXPORT(cast_at);

unsigned hide_behind(std::span<const WallBlock> walls, Vec3 eye, Vec3 base,
                     std::span<const float> heights) {
  return HWY_DYNAMIC_DISPATCH(hide_behind)(walls, eye, base, heights);
}

void cast_at(std::span<const Pyramid> faces, std::span<const RayBlock> rays, float* distances) {
  HWY_DYNAMIC_DISPATCH(cast_at)(faces, rays, distances);
}

}  // namespace wary
#endif
