// The one object that a command prints for --json.
#pragma once

#include <string>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "geometry/frame.h"

namespace wary {

using Json = nlohmann::ordered_json;

// 0.1F is 0.1 again, and not 0.10000000149011612.
inline double as_written(float value) { return std::stod(fmt::format("{}", value)); }

inline Json json_of(const Frame& frame) {
  return {{"up", frame.up == UpAxis::kY ? "y" : "z"},
          {"left_handed", frame.left_handed},
          {"units_per_meter", as_written(frame.units_per_meter)}};
}

// Null for an empty box.
inline Json corner_of(const Box& box, Vec3 Box::*which) {
  const Vec3 v = box.*which;
  return box.empty() ? Json() : Json{as_written(v.x), as_written(v.y), as_written(v.z)};
}

// One line of ASCII, on standard output. A file's name need not be UTF-8.
inline void print_object(const Json& object) {
  fmt::print("{}\n", object.dump(-1, ' ', true, Json::error_handler_t::replace));
}

}  // namespace wary
