#include "geometry/import/fbx/objects.h"

#include <algorithm>
#include <iterator>

#include "geometry/import/input.h"

namespace wary::importer::fbx {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kFirstValue = 4;  // After a property's name, two types and its flags.

// Text has "Model::Door", and binary has "Door", two marks and "Model".
std::string_view name_of(const Record& object) {
  const std::string_view name = object.text(1);
  if (const std::size_t end = name.find("\0\1"sv); end != std::string_view::npos) {
    return name.substr(0, end);
  }
  const bool typed = name.starts_with(object.name) && name.substr(object.name.size(), 2) == "::";
  return typed ? name.substr(object.name.size() + 2) : name;
}

}  // namespace

const Record* Properties::find(std::string_view name) const {
  for (const Record* holder : {own_, defaults_}) {
    if (holder == nullptr) continue;
    for (const Record& property : (*holder)["Properties70"].children) {
      if (property.text(0) == name) return &property;
    }
  }
  return nullptr;
}

double Properties::real(std::string_view name, double fallback) const {
  const Record* property = find(name);
  return property != nullptr ? property->real(kFirstValue) : fallback;
}

glm::dvec3 Properties::vector(std::string_view name, double fallback) const {
  const Record* property = find(name);
  glm::dvec3 value{fallback};
  for (int i = 0; i < 3 && property != nullptr; ++i) value[i] = property->real(kFirstValue + i);
  return value;
}

std::vector<const Object*> Object::all(std::string_view type, std::string_view of_kind) const {
  std::vector<const Object*> found;
  std::copy_if(members.begin(), members.end(), std::back_inserter(found), [&](const Object* each) {
    return each->record->name == type && (of_kind.empty() || each->kind == of_kind);
  });
  return found;
}

Objects::Objects(const Record& file) {
  for (const char* section : {"Objects", "Connections"}) {
    if (file[section].name.empty()) fail("truncated: the FBX has no {}", section);
  }
  for (const Record& type : file["Definitions"].children) {
    if (type.text(0) == "Model") model_defaults_ = &type["PropertyTemplate"];
  }
  for (const Record& record : file["Objects"].children) {
    by_id_[record.integer(0)] = {&record, name_of(record), record.text(2)};
  }
  by_id_[0] = {&file};
  for (const Record& link : file["Connections"].children) {
    if (link.text(0) != "OO") continue;  // The others join properties, for animation and textures.
    const auto member = by_id_.find(link.integer(1));
    const auto owner = by_id_.find(link.integer(2));
    if (member == by_id_.end() || owner == by_id_.end()) continue;
    owner->second.members.push_back(&member->second);
  }
}

}  // namespace wary::importer::fbx
