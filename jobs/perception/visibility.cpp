#include "jobs/perception/visibility.h"

#include <algorithm>

namespace wary {

std::array<Vec3, kAllBodyPoints> body_points(const Body& body, Vec3 feet, Vec3 eye) {
  const Vec3 centre = feet + kUp * (body.height / 2);
  const Vec3 shoulder = left_of(feet - eye) * (0.9F * body.radius);
  return {feet + kUp * body.eye_height, centre, feet + kUp * (body.height / 4), centre + shoulder,
          centre - shoulder};
}

float visible_share(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet, std::uint32_t points) {
  const auto targets = body_points(body, feet, eye);
  const auto seen = std::count_if(targets.begin(), targets.begin() + points, [&](Vec3 point) {
    return !tracer.blocked({eye, point}, Channel::kSight);
  });
  return static_cast<float>(seen) / static_cast<float>(points);
}

bool is_hidden(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet) {
  const auto targets = body_points(body, feet, eye);
  return std::all_of(targets.begin(), targets.end(), [&](Vec3 point) {
    return tracer.blocked({eye, point}, Channel::kSight);
  });
}

}  // namespace wary
