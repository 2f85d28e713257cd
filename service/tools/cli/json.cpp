#include "service/tools/cli/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace wary {
namespace {

using nlohmann::ordered_json;

// 0.1F is 0.1 again, and not 0.10000000149011612.
double as_written(float value) { return std::stod(fmt::format("{}", value)); }

}  // namespace

struct Json::Object {
  ordered_json fields = ordered_json::object();
};

Json::Json() : object_(std::make_unique<Object>()) {}
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::set_count(const char* key, std::uint64_t value) {
  object_->fields[key] = value;
  return *this;
}

Json& Json::set(const char* key, bool value) {
  object_->fields[key] = value;
  return *this;
}

Json& Json::set(const char* key, double value) {
  object_->fields[key] = std::stod(fmt::format("{:.7g}", value));
  return *this;
}

Json& Json::set(const char* key, const std::string& value) {
  object_->fields[key] = value;
  return *this;
}

Json& Json::set(const char* key, const std::vector<std::string>& values) {
  object_->fields[key] = values;
  return *this;
}

Json& Json::set(const char* key, const std::vector<Json>& objects) {
  ordered_json& array = object_->fields[key] = ordered_json::array();
  for (const Json& object : objects) array.push_back(object.object_->fields);
  return *this;
}

Json& Json::set(const char* key, const Json& object) {
  object_->fields[key] = object.object_->fields;
  return *this;
}

Json& Json::set(const char* key, const Frame& frame) {
  object_->fields[key] = {{"up", frame.up == UpAxis::kY ? "y" : "z"},
                          {"left_handed", frame.left_handed},
                          {"units_per_meter", as_written(frame.units_per_meter)}};
  return *this;
}

Json& Json::set_bounds(const Box& box) {
  const auto corner = [&](Vec3 v) {
    return box.empty() ? ordered_json()
                       : ordered_json{as_written(v.x), as_written(v.y), as_written(v.z)};
  };
  object_->fields["min"] = corner(box.min);
  object_->fields["max"] = corner(box.max);
  return *this;
}

void Json::print() const {
  // A file's name need not be UTF-8.
  fmt::print("{}\n", object_->fields.dump(-1, ' ', true, ordered_json::error_handler_t::replace));
}

}  // namespace wary
