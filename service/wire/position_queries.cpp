#include "service/wire/position_queries.h"

#include "jobs/senses/eye.h"
#include "service/wire/enums.h"
#include "service/wire/packed.h"
#include "service/wire/query_rows.h"
#include "service/wire/rows.h"

namespace wary::wire {
namespace {

// What a row is charged: for its survey, and for each test of each candidate.
constexpr std::size_t kTracesASurvey = 256;

std::size_t traces_of(Measure measure) {
  return measure == Measure::kSeen || measure == Measure::kLineOfFire ? kAllBodyPoints
         : measure == Measure::kRouteExposure                         ? 16
                                                                      : 1;
}

// `field` is where the target is given.
void expect_no_need_of_a_target(const PositionQuery& query, const Path& path, const char* field) {
  const std::string reason = std::string(" needs a target, and there is no ") + field;
  if (query.around_target) (path / "around_target").refuse(reason.substr(1));
  for (std::size_t row = 0; row < query.tests.size(); ++row) {
    const Measure measure = query.tests[row].measure;
    if (!needs_a_target(measure)) continue;
    ((path / "tests")[static_cast<int>(row)] / "measure")
        .refuse(v1::Measure_Name(to_wire(measure)) + reason);
  }
}

[[noreturn]] void refuse_over(double value, double most, const char* set_by, const Path& path) {
  path.refuse("must be at most " + number_text(most) + " (" + set_by + "), not " +
              number_text(value));
}

}  // namespace

void finish(const Reader& reader, const v1::PositionTest& in, const Path& path, PositionTest& out) {
  if (out.min && out.max && *out.min > *out.max)
    refuse_over(in.min(), in.max(), "max", path / "min");
  if (out.height && out.measure != Measure::kSeen && out.measure != Measure::kLineOfFire)
    (path / "height").refuse("is for MEASURE_SEEN and MEASURE_LINE_OF_FIRE");
  for (std::optional<float>* bound : {&out.min, &out.max}) {
    if (*bound && is_a_length(out.measure)) *bound = reader.frame().length_in(**bound);
  }
}

void finish(const Reader& reader, const v1::PositionQuery& in, const Path& path,
            PositionQuery& out) {
  if (out.min_distance <= out.max_distance) return;
  refuse_over(in.min_distance(), reader.frame().length_out(out.max_distance), "max_distance",
              path / "min_distance");
}

void finish(const Reader& /*reader*/, const v1::TakePosition& /*in*/, const Path& path,
            TakePosition& out) {
  if (!out.entity) expect_no_need_of_a_target(out.query, path / "query", "entity");
  if (out.query.count != 1) {
    (path / "query" / "count")
        .refuse("must be 1, as an NPC takes one spot, not " + std::to_string(out.query.count));
  }
}

PositionsQuery::PositionsQuery(const Reader& reader, const Simulation& world,
                               const v1::FindPositionsRequest& request)
    : reader_(reader) {
  const Profile& profile = find_profile(world, request.profile());
  PositionQuery query = read_position_query(reader, request.query(), "query");
  std::vector<Vec3> positions = read_points(reader, request.positions(), "positions");
  if (!request.targets().empty()) {
    expect_xyz(request.targets(), positions.size(), "targets", "positions");
  } else if (!positions.empty()) {
    expect_no_need_of_a_target(query, "query", "row in targets");
  }
  std::size_t each = 0;
  for (const PositionTest& test : query.tests) each += traces_of(test.measure);
  expect_traces(reader, positions.size(), kTracesASurvey + each * query.candidates, "positions");
  rounds_.emplace(world, profile.body, std::move(query), std::move(positions),
                  read_points(reader, request.targets(), "targets"), request.seed());
}

v1::FindPositionsResponse PositionsQuery::answer() const {
  if (rounds_->is_starved()) {
    Path("profile").refuse(
        "there is no memory to bake for a body of this size (--max-world-share of "
        "--max-memory-mib)",
        StatusCode::kResourceExhausted);
  }
  v1::FindPositionsResponse out;
  for (const std::vector<ScoredSpot>& row : rounds_->spots()) {
    out.add_counts(row.size());
    float* feet = extend(out.mutable_positions(), 3 * row.size());
    for (const ScoredSpot& spot : row) {
      put(reader_.frame().point_out(spot.feet), feet);
      out.add_scores(spot.score);
    }
  }
  return out;
}

}  // namespace wary::wire
