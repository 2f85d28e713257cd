// The profile and the packed rows of a query, and the limits on its size. All of these throw
// Refusal.
#pragma once

#include <vector>

#include "geometry/trace/hit.h"
#include "service/wire/reader.h"

namespace wary {
class Simulation;
}

namespace wary::wire {

const Profile& find_profile(const Simulation& world, const std::string& name);

void expect_rows(const Reader& reader, std::size_t rows, const Path& path);
void expect_traces(const Reader& reader, std::size_t rows, std::size_t each, const Path& path);

std::vector<Vec3> read_points(const Reader& reader, const Floats& xyz, const Path& path);
std::vector<Segment> read_segments(const Reader& reader, const Floats& starts, const Floats& ends);

}  // namespace wary::wire
