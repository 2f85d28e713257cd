// A tick's rows and the settings in them, from their messages. Most readers are generated from the
// notes in the protos (docs/settings.md); here is what a note cannot say. All throw Refusal.
#pragma once

#include "generated/readers.h"

namespace wary::wire {

Mesh read_row(const Reader& reader, const v1::Mesh& in, const Path& path);
inline std::string read_row(const Reader&, const std::string& name, const Path& path) {
  return read_name(name, path);
}
LinkChange read_row(const Reader& reader, const v1::Link& in, const Path& path);
PartChange read_row(const Reader& reader, const v1::Part& in, const Path& path);
VolumeChange read_row(const Reader& reader, const v1::Volume& in, const Path& path);

// Their keys differ.
std::vector<std::shared_ptr<const Perception>> read_perceptions(
    const Reader& reader, const google::protobuf::RepeatedPtrField<v1::Perception>& in,
    std::uint32_t most, const Path& path);

// Each generated reader ends by calling this on what it has read. Overload it to add a rule.
void finish(const Reader&, const auto& /*in*/, const Path&, auto& /*out*/) {}
void finish(const Reader& reader, const v1::Profile& in, const Path& path, Profile& out);
void finish(const Reader& reader, const v1::Spawn& in, const Path& path, Spawn& out);
void finish(const Reader& reader, const v1::Flee& in, const Path& path, Flee& out);
void finish(const Reader& reader, const v1::MoveTo& in, const Path& path, MoveTo& out);
void finish(const Reader& reader, const v1::Chase& in, const Path& path, Chase& out);
// These are in position_queries.cpp.
void finish(const Reader& reader, const v1::PositionTest& in, const Path& path, PositionTest& out);
void finish(const Reader& reader, const v1::PositionQuery& in, const Path& path,
            PositionQuery& out);
void finish(const Reader& reader, const v1::TakePosition& in, const Path& path, TakePosition& out);

}  // namespace wary::wire
