// What an FBX file's records describe: objects, their properties and the links between them.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include <glm/vec3.hpp>

#include "geometry/import/fbx/records.h"

namespace wary::importer::fbx {

// A record's own properties, over those of its type's template. Borrows both.
class Properties {
 public:
  explicit Properties(const Record& own, const Record* defaults = nullptr)
      : own_(&own), defaults_(defaults) {}

  double real(std::string_view name, double fallback) const;
  glm::dvec3 vector(std::string_view name, double fallback = 0) const;

 private:
  const Record* find(std::string_view name) const;

  const Record* own_;
  const Record* defaults_;
};

struct Object {
  const Record* record = nullptr;  // Its name is the type: Model, Geometry, Deformer.
  std::string_view name;
  std::string_view kind;               // Within the type: Mesh, LodGroup, Skin.
  std::vector<const Object*> members;  // What is linked to it, in the file's order.

  const Record& operator[](std::string_view child) const { return (*record)[child]; }
  // An empty `of_kind` takes any.
  std::vector<const Object*> all(std::string_view type, std::string_view of_kind = "") const;
};

// Borrows the records.
class Objects {
 public:
  explicit Objects(const Record& file);
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  const Object& root() const { return by_id_.at(0); }
  std::size_t size() const { return by_id_.size(); }
  Properties properties_of_model(const Object& model) const {
    return Properties(*model.record, model_defaults_);
  }

 private:
  std::map<std::int64_t, Object> by_id_;
  const Record* model_defaults_ = nullptr;
};

}  // namespace wary::importer::fbx
