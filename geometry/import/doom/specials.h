// What a map's specials mean for its shape: doors, lifts, and the features that are not modelled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/import/doom/map.h"

namespace wary::importer::doom {

// A range of heights, in map units.
struct Span {
  float bottom = 0;
  float top = 0;

  bool empty() const { return top <= bottom; }
};

// A sector with its door open and its lift taken out.
struct Room {
  Span air;                  // Never upside down.
  std::optional<Span> door;  // The slab, shut.
  std::optional<Span> lift;  // The platform at its starting height, as tall as it travels.
};

// One for each sector.
std::vector<Room> rooms_of(const Map& map);

std::vector<std::string> unmodelled_features(const Map& map);

}  // namespace wary::importer::doom
