// Profiles and their settings, from their messages. All of these throw Refusal.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "service/wire/reader.h"
#include "wary/v1/profile.pb.h"

namespace wary::wire {

Profile read_profile(const Reader& reader, const v1::Profile& in, const Path& path);
Steering read_steering(const Reader& reader, const v1::Steering& in, const Path& path);
Avoidance read_avoidance(const Reader& reader, const v1::Avoidance& in, const Path& path);
CornerSearch read_corners(const Reader& reader, const v1::CornerSearch& in, const Path& path);
FleeSettings read_flee_settings(const Reader& reader, const v1::FleeSettings& in, const Path& path);

// Their keys differ.
std::vector<std::shared_ptr<const Perception>> read_perceptions(
    const Reader& reader, const google::protobuf::RepeatedPtrField<v1::Perception>& in,
    const Path& path);

Attitude read_attitude(int attitude, const Path& path);

}  // namespace wary::wire
