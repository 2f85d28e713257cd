#include "service/wire/profiles.h"

namespace wary::wire {
namespace {

Body read_body(const Reader& reader, const v1::Body& in, const Path& path) {
  Body out;
  reader.length(WARY_GIVEN(in, radius), range::kBodyRadius, path / "radius", out.radius);
  reader.length(WARY_GIVEN(in, height), range::kBodyHeight, path / "height", out.height);
  out.eye_height = Body::kEyeShare * out.height;
  reader.length(WARY_GIVEN(in, eye_height), {{0, out.height}, "the height"}, path / "eye_height",
                out.eye_height);
  reader.length(WARY_GIVEN(in, speed), reader.speeds(), path / "speed", out.speed);
  read_number(WARY_GIVEN(in, max_slope), range::kSlope, path / "max_slope", out.max_slope);
  reader.length(WARY_GIVEN(in, step_height), range::kLedge, path / "step_height", out.step_height);
  reader.length(WARY_GIVEN(in, drop_height), range::kLedge, path / "drop_height", out.drop_height);
  out.flies = in.flies();
  out.intangible = in.intangible();
  return out;
}

// For Avoidance and CornerSearch.
template <class Message, class Settings>
void read_probe(const Reader& reader, const Message& in, const Path& path, Settings& out) {
  const std::uint32_t most = reader.limits().world.max_probe_rays;
  const Bounds counts{{1, static_cast<float>(most)}, "--max-probe-rays"};
  reader.length(WARY_GIVEN(in, distance), range::kReach, path / "distance", out.distance);
  read_count(WARY_GIVEN(in, slices), counts, path / "slices", out.slices);
  read_count(WARY_GIVEN(in, divisions), counts, path / "divisions", out.divisions);
  if (std::uint64_t{out.slices} * out.divisions <= most) return;
  path.refuse("slices times divisions must be at most " + std::to_string(most) +
              " (--max-probe-rays), not " + std::to_string(out.slices) + " times " +
              std::to_string(out.divisions));
}

Planner read_planner(int planner, const Path& path) {
  switch (planner) {
    case v1::PLANNER_UNSPECIFIED:
    case v1::PLANNER_SAMPLE:
      return Planner::kSample;
    case v1::PLANNER_STRAIGHT:
      return Planner::kStraight;
    case v1::PLANNER_ESCAPE:
      return Planner::kEscape;
    default:
      path.refuse(std::to_string(planner) + " is not a Planner");
  }
}

}  // namespace

Profile read_profile(const Reader& reader, const v1::Profile& in, const Path& path) {
  if (in.navmesh() && in.body().flies())
    (path / "navmesh").refuse("is for walkers, and this body flies");
  return {read_name(in.name(), path / "name"),
          read_body(reader, in.body(), path / "body"),
          read_perceptions(reader, in.perceptions(), path / "perceptions"),
          read_steering(reader, in.steering(), path / "steering"),
          read_flee_settings(reader, in.flee(), path / "flee"),
          in.navmesh()};
}

Steering read_steering(const Reader& reader, const v1::Steering& in, const Path& path) {
  Steering out;
  read_number(WARY_GIVEN(in, step_seconds), range::kStepSeconds, path / "step_seconds",
              out.step_seconds);
  read_number(WARY_GIVEN(in, angle_limit), range::kTurnLimit, path / "angle_limit",
              out.angle_limit);
  read_number(WARY_GIVEN(in, pitch_limit), range::kTurnLimit, path / "pitch_limit",
              out.pitch_limit);
  read_number(WARY_GIVEN(in, detour_factor), range::kDetourFactor, path / "detour_factor",
              out.detour_factor);
  reader.length(WARY_GIVEN(in, arrive_distance), range::kReach, path / "arrive_distance",
                out.arrive_distance);
  if (in.has_avoidance())
    out.avoidance = read_avoidance(reader, in.avoidance(), path / "avoidance");
  out.zigzag = in.zigzag();
  out.stop_if_blocked = in.stop_if_blocked();
  out.keep_facing = in.keep_facing();
  out.no_random_turn = in.no_random_turn();
  return out;
}

Avoidance read_avoidance(const Reader& reader, const v1::Avoidance& in, const Path& path) {
  Avoidance out;
  read_probe(reader, in, path, out);
  reader.length(WARY_GIVEN(in, threshold), range::kReach, path / "threshold", out.threshold);
  read_number(WARY_GIVEN(in, magnitude), range::kMagnitude, path / "magnitude", out.magnitude);
  reader.length(WARY_GIVEN(in, min_distance), range::kReach, path / "min_distance",
                out.min_distance);
  if (in.has_speed()) out.speed = reader.length(in.speed(), reader.speeds(), path / "speed");
  out.dynamic_magnitude = in.dynamic_magnitude();
  out.first_clear = in.first_clear();
  return out;
}

CornerSearch read_corners(const Reader& reader, const v1::CornerSearch& in, const Path& path) {
  CornerSearch out;
  read_probe(reader, in, path, out);
  return out;
}

FleeSettings read_flee_settings(const Reader& reader, const v1::FleeSettings& in,
                                const Path& path) {
  const Bounds attempts{{1, static_cast<float>(reader.limits().world.max_attempts)},
                        "--max-attempts"};
  FleeSettings out;
  out.planner = read_planner(in.planner(), path / "planner");
  read_count(WARY_GIVEN(in, attempts), attempts, path / "attempts", out.attempts);
  reader.length(WARY_GIVEN(in, run_radius), range::kReach, path / "run_radius", out.run_radius);
  read_count(WARY_GIVEN(in, max_steps), range::kMaxSteps, path / "max_steps", out.max_steps);
  reader.length(WARY_GIVEN(in, escape_range), range::kEscapeRange, path / "escape_range",
                out.escape_range);
  if (in.has_corners()) out.corners = read_corners(reader, in.corners(), path / "corners");
  if (in.has_hide_plane_distance()) {
    out.hide_plane_distance =
        reader.length(in.hide_plane_distance(), range::kReach, path / "hide_plane_distance");
  }
  return out;
}

}  // namespace wary::wire
