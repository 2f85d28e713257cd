// One row of each of a tick's lists, from its message. All of these throw Refusal.
#pragma once

#include "jobs/tick/input.h"
#include "service/wire/reader.h"
#include "wary/v1/tick.pb.h"

namespace wary::wire {

Profile read_row(const Reader& reader, const v1::Profile& in, const Path& path);
Relation read_row(const Reader& reader, const v1::Relation& in, const Path& path);
Spawn read_row(const Reader& reader, const v1::Spawn& in, const Path& path);
Update read_row(const Reader& reader, const v1::Update& in, const Path& path);
PartChange read_row(const Reader& reader, const v1::Part& in, const Path& path);
Noise read_row(const Reader& reader, const v1::Noise& in, const Path& path);
Damage read_row(const Reader& reader, const v1::Damage& in, const Path& path);
Report read_row(const Reader& reader, const v1::Report& in, const Path& path);
Focus read_row(const Reader& reader, const v1::Focus& in, const Path& path);
Order read_row(const Reader& reader, const v1::Order& in, const Path& path);

}  // namespace wary::wire
