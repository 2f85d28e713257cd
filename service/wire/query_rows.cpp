#include "service/wire/query_rows.h"

#include "jobs/tick/simulation.h"

namespace wary::wire {
namespace {

std::size_t count_rows(const Reader& reader, const Floats& xyz, const Path& path) {
  if (xyz.size() % 3 != 0) {
    path.refuse("needs three numbers a row, not " + std::to_string(xyz.size()) + " in all");
  }
  expect_rows(reader, xyz.size() / 3, path);
  return xyz.size() / 3;
}

// Reader::point, with the common case inline.
inline Vec3 point_at(const Reader& reader, const float* xyz, int row, const Path& path) {
  const Vec3 point = xyz_row(xyz, row);
  if (reader.in_reach(point)) [[likely]] {
    return reader.frame().point_in(point);
  }
  return reader.point(point, path[row]);
}

}  // namespace

const Profile& find_profile(const Simulation& world, const std::string& name) {
  const Profile* profile = world.find_profile(name);
  if (profile == nullptr) {
    Path("profile").refuse("no profile is named " + quote(name), StatusCode::kNotFound);
  }
  return *profile;
}

void expect_rows(const Reader& reader, std::size_t rows, const Path& path) {
  const std::uint32_t most = reader.limits().max_query_rows;
  if (rows <= most) return;
  path.refuse("a query has at most " + std::to_string(most) + " rows (--max-query-rows), not " +
                  std::to_string(rows),
              StatusCode::kResourceExhausted);
}

void expect_traces(const Reader& reader, std::size_t rows, std::size_t each, const Path& path) {
  const std::uint32_t most = reader.limits().max_query_traces;
  if (rows * each <= most) return;
  path.refuse("a query may need at most " + std::to_string(most) +
                  " traces (--max-query-traces), not " + std::to_string(each) + " for each of " +
                  std::to_string(rows) + " rows",
              StatusCode::kResourceExhausted);
}

std::vector<Vec3> read_points(const Reader& reader, const Floats& xyz, const Path& path) {
  const auto rows = static_cast<int>(count_rows(reader, xyz, path));
  std::vector<Vec3> points;
  points.reserve(rows);
  for (int row = 0; row < rows; ++row) points.push_back(point_at(reader, xyz.data(), row, path));
  return points;
}

std::vector<Segment> read_segments(const Reader& reader, const Floats& starts, const Floats& ends) {
  const Path starts_path = "starts";
  const Path ends_path = "ends";
  const auto rows = static_cast<int>(count_rows(reader, starts, starts_path));
  expect_xyz(ends, rows, ends_path, "starts");
  expect_traces(reader, rows, 1, starts_path);
  std::vector<Segment> segments;
  segments.reserve(rows);
  for (int row = 0; row < rows; ++row) {
    segments.push_back({point_at(reader, starts.data(), row, starts_path),
                        point_at(reader, ends.data(), row, ends_path)});
  }
  return segments;
}

}  // namespace wary::wire
