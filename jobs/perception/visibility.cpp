#include "jobs/perception/visibility.h"

namespace wary {

float visible_share(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet, std::uint32_t points) {
  std::uint32_t seen = 0;
  for (std::uint32_t i = 0; i < points; ++i) {
    seen += tracer.blocked({eye, body_point(i, body, feet, eye)}, Channel::kSight) ? 0 : 1;
  }
  return static_cast<float>(seen) / static_cast<float>(points);
}

bool is_hidden(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet) {
  for (std::uint32_t i = 0; i < kAllBodyPoints; ++i) {
    if (!tracer.blocked({eye, body_point(i, body, feet, eye)}, Channel::kSight)) return false;
  }
  return true;
}

}  // namespace wary
