// AvoidObstacles, FindClearHeading, FindCover and PlanFlee.
#include "jobs/tick/queries.h"
#include "service/wire/enums.h"
#include "service/wire/level_chunks.h"
#include "service/wire/packed.h"
#include "service/wire/profiles.h"
#include "service/wire/queries.h"
#include "service/wire/query_rows.h"

namespace wary::wire {
namespace {

// What one spot may cost: five rays to see if it is hidden, and the NPC's and the threat's way
// there; or the ground there and the way there.
constexpr std::size_t kTracesACorner = 7;
constexpr std::size_t kTracesASample = 2;

std::size_t corner_traces(const Body& body, const CornerSearch& corners) {
  return kTracesACorner * corners.divisions * (body.flies ? corners.slices : 2);
}

const Profile& find_profile(const Simulation& world, const std::string& name) {
  const Profile* profile = world.find_profile(name);
  if (profile == nullptr) {
    Path("profile").refuse("no profile is named " + quote(name), StatusCode::kNotFound);
  }
  return *profile;
}

std::vector<Vec3> read_threats(const Reader& reader, const Floats& xyz, std::size_t rows) {
  expect_xyz(xyz, rows, "threats", "positions");
  return read_points(reader, xyz, "threats");
}

std::vector<Vec3> read_headings(const Reader& reader, const Floats& xyz, int rows) {
  const Path path = "headings";
  expect_xyz(xyz, rows, path, "positions");
  std::vector<Vec3> headings(rows);
  for (int row = 0; row < rows; ++row) {
    headings[row] = normalised(horizontal(reader.direction(xyz_row(xyz.data(), row), path[row])));
    if (headings[row] == Vec3(0)) path[row].refuse("has no horizontal part");
  }
  return headings;
}

}  // namespace

v1::AvoidObstaclesResponse answer(const Reader& reader, const Simulation& world,
                                  const v1::AvoidObstaclesRequest& request) {
  const Avoidance avoidance = read_avoidance(reader, request.avoidance(), "avoidance");
  const std::vector<Vec3> origins = read_points(reader, request.origins(), "origins");
  expect_traces(reader, origins.size(), avoidance.slices * avoidance.divisions, "origins");

  v1::AvoidObstaclesResponse out;
  bool* found = extend(out.mutable_found(), origins.size());
  float* targets = extend(out.mutable_targets(), 3 * origins.size());
  float* distances = extend(out.mutable_mean_hit_distances(), origins.size());
  for (const SphereAverage& average : query::avoid_obstacles(world, origins, avoidance)) {
    *found++ = average.found;
    put(reader.frame().point_out(average.target), targets);
    *distances++ = reader.frame().length_out(average.mean_hit_distance);
  }
  return out;
}

v1::FindClearHeadingResponse answer(const Reader& reader, const Simulation& world,
                                    const v1::FindClearHeadingRequest& request) {
  const Profile& profile = find_profile(world, request.profile());
  if (profile.body.flies) {
    Path("profile").refuse(quote(profile.name) + " flies; a flyer's query is AvoidObstacles");
  }
  const Avoidance avoidance = request.has_avoidance() || !profile.steering.avoidance
                                  ? read_avoidance(reader, request.avoidance(), "avoidance")
                                  : *profile.steering.avoidance;
  const std::vector<Vec3> positions = read_points(reader, request.positions(), "positions");
  const std::vector<Vec3> wanted = read_headings(reader, request.headings(), positions.size());
  expect_traces(reader, positions.size(), 1 + avoidance.slices, "positions");

  v1::FindClearHeadingResponse out;
  bool* found = extend(out.mutable_found(), positions.size());
  float* headings = extend(out.mutable_headings(), 3 * positions.size());
  for (const std::optional<Vec3>& heading :
       query::find_clear_heading(world, profile.body, positions, wanted, avoidance)) {
    *found++ = heading.has_value();
    put(reader.frame().direction_out(heading.value_or(Vec3(0))), headings);
  }
  return out;
}

v1::FindCoverResponse answer(const Reader& reader, const Simulation& world,
                             const v1::FindCoverRequest& request) {
  const Profile& profile = find_profile(world, request.profile());
  const CornerSearch corners = request.has_corners() || !profile.flee.corners
                                   ? read_corners(reader, request.corners(), "corners")
                                   : *profile.flee.corners;
  const std::vector<Vec3> positions = read_points(reader, request.positions(), "positions");
  const std::vector<Vec3> threats = read_threats(reader, request.threats(), positions.size());
  expect_traces(reader, positions.size(), corner_traces(profile.body, corners), "positions");

  const auto spots = query::find_cover(world, profile.body, positions, threats, corners);
  v1::FindCoverResponse out;
  bool* found = extend(out.mutable_found(), spots.size());
  float* feet = extend(out.mutable_positions(), 3 * spots.size());
  for (std::size_t row = 0; row < spots.size(); ++row) {
    *found++ = spots[row].has_value();
    put(reader.frame().point_out(spots[row].value_or(positions[row])), feet);
  }
  return out;
}

v1::PlanFleeResponse answer(const Reader& reader, const Simulation& world,
                            const v1::PlanFleeRequest& request) {
  const Profile& profile = find_profile(world, request.profile());
  const FleeSettings& flee = profile.flee;
  const std::vector<Vec3> positions = read_points(reader, request.positions(), "positions");
  const std::vector<Vec3> threats = read_threats(reader, request.threats(), positions.size());
  const std::size_t corners = flee.corners ? corner_traces(profile.body, *flee.corners) : 0;
  expect_traces(reader, positions.size(), corners + kTracesASample * flee.attempts, "positions");

  const auto plans = query::plan_flee(world, profile, positions, threats, request.seed());
  v1::PlanFleeResponse out;
  for (std::size_t row = 0; row < plans.size(); ++row) {
    const Vec3 goal = reader.frame().point_out(plans[row].goal);
    const MoveState state = plans[row].state;
    v1::FleePlan& plan = *out.add_plans();
    plan.set_state(to_wire(state));
    write_vec(goal, *plan.mutable_goal());
    if (state == MoveState::kHidden || state == MoveState::kCornered) continue;
    float* path = extend(plan.mutable_path(), 6);
    put(xyz_row(request.positions().data(), row), path);
    put(goal, path);
  }
  return out;
}

}  // namespace wary::wire
