#include "jobs/tick/stranding.h"

#include "geometry/walk/fly.h"
#include "geometry/walk/swim.h"

namespace wary {
namespace {

// Metres a second.
constexpr float kRiseSpeed = 2;
constexpr float kFishFallSpeed = 5;

constexpr float kLongestFall = 100;  // Metres.

}  // namespace

std::optional<Vec3> drift_to_its_element(Tracer& tracer, const Body& body, Vec3 feet,
                                         float seconds) {
  const Waters& waters = tracer.scene().waters();
  if (is_a_fish(body)) {
    const Capsule capsule = capsule_of(body);
    if (is_under_water(waters, capsule, into_its_element(tracer, capsule, true, feet))) return {};
    const bool has_somewhere_to_fall =
        tracer.blocked({feet, feet - kUp * kLongestFall}, Channel::kSolid) ||
        waters.has_top_over({feet - kUp * kLongestFall, feet});
    if (!has_somewhere_to_fall) return feet;
    return fly(tracer, capsule, feet, -kUp * (kFishFallSpeed * seconds)).feet;
  }
  if (waters.empty() || body.flies) return std::nullopt;
  const Walker walker = walker_of(body);
  // From nearer the surface it is eased up, as it would be out of a floor.
  const float depth = float_height(waters, walker, feet).value_or(feet.y) - feet.y;
  if (depth < body.height / 4) return std::nullopt;
  return rise(tracer, walker, feet, std::min(depth, kRiseSpeed * seconds));
}

void mind_stranding(const Body& own, Mover& mover, Tracer& tracer) {
  const bool may_be = !own.flies && (!tracer.scene().waters().empty() || own.areas);
  if (!mover.stranded && (!may_be || mover.foothold.revision != 0)) return;
  const Walker walker = walker_of(own);
  const bool is_out = mover.stranded ? own.flies || can_stand(tracer, walker, mover.advised)
                                     : !is_stranded(tracer, walker, mover.advised);
  if (is_out) return mover.stranded.reset();
  auto eased = std::make_unique<Body>(own);
  eased->areas = AreaRules::for_the_stranded(own.areas.get(), own.swims == Swimming::kCan);
  eased->swims = Swimming::kCan;
  mover.stranded = std::move(eased);
}

}  // namespace wary
