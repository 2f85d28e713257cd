#include "geometry/import/doom/specials.h"

#include <algorithm>
#include <initializer_list>
#include <map>

#include "geometry/vec.h"

namespace wary::importer::doom {
namespace {

// A door stops this far below the lowest ceiling beside it.
constexpr float kDoorLip = 4;

bool is_one_of(int special, std::initializer_list<int> specials) {
  return std::find(specials.begin(), specials.end(), special) != specials.end();
}

enum Action : unsigned { kNothing = 0, kOpens = 1, kShuts = 2, kLowers = 4, kRises = 8 };

struct Effect {
  unsigned actions = kNothing;
  bool on_back_sector = false;  // Otherwise, on the sectors with the line's tag.
};

Effect doom_effect(int special) {
  if (is_one_of(special, {1, 26, 27, 28, 31, 32, 33, 34, 117, 118})) return {kOpens, true};
  if (is_one_of(special, {2,   4,   29,  46,  61,  63,  86,  90,  99,  103, 105, 106,
                          108, 109, 111, 112, 114, 115, 133, 134, 135, 136, 137})) {
    return {kOpens};
  }
  if (is_one_of(special, {3, 16, 42, 50, 75, 76, 107, 110, 113, 116, 175, 196})) return {kShuts};
  if (is_one_of(special, {10, 21, 62, 88, 120, 121, 122, 123})) return {kLowers};
  if (is_one_of(special, {53, 87, 162, 181})) return {kLowers | kRises};

  // Boom's generalised specials are bit fields, with the trigger in the lowest three bits.
  const bool manual = (special & 7) >= 6;
  switch (special >> 10) {
    case 0x3400 >> 10:
      return {(special & 0x300) == 0x300 ? kLowers | kRises : kLowers, manual};
    case 0x3800 >> 10:
      return {kOpens, manual};
    case 0x3C00 >> 10:
      return {(special & 0x40) != 0 ? kShuts : kOpens, manual};
    default:
      return {};
  }
}

unsigned hexen_actions(int special) {
  if (is_one_of(special, {11, 12, 13, 14, 105, 202})) return kOpens;
  if (is_one_of(special, {10, 106, 249})) return kShuts;
  if (is_one_of(special, {62, 63, 203, 206})) return kLowers;
  if (is_one_of(special, {64, 65, 172})) return kRises;
  return is_one_of(special, {60, 207}) ? kLowers | kRises : kNothing;
}

// Two sector specials are doors on a timer. The higher bits are flags, such as damage and secret:
// Boom's start at 32, and ZDoom's at 256.
unsigned timed_actions(const Sector& sector, Numbering numbering) {
  const bool doom = numbering == Numbering::kDoom;
  constexpr int kHereticWind = 46;  // Reads as a door that hurts, but such a door starts shut.
  if (doom && sector.special == kHereticWind && sector.ceiling > sector.floor) return kNothing;
  const int kind = sector.special & (doom ? 31 : 255);
  if (kind == (doom ? 10 : 74)) return kShuts;
  return kind == (doom ? 14 : 78) ? kOpens : kNothing;
}

std::vector<unsigned> actions_by_sector(const Map& map) {
  const bool doom = map.numbering == Numbering::kDoom;
  std::vector<unsigned> actions(map.sectors.size(), kNothing);
  std::map<int, unsigned> by_tag;
  for (const Line& line : map.lines) {
    const Effect effect =
        doom ? doom_effect(line.special) : Effect{hexen_actions(line.special), line.tag == 0};
    if (effect.on_back_sector) {
      if (line.back != kVoid) actions[line.back] |= effect.actions;
    } else if (line.tag != 0) {
      by_tag[line.tag] |= effect.actions;
    }
  }
  for (std::size_t i = 0; i < actions.size(); ++i) {
    const Sector& sector = map.sectors[i];
    for (const int tag : sector.tags) actions[i] |= by_tag[tag];
    actions[i] |= timed_actions(sector, map.numbering);
  }
  return actions;
}

struct Neighbours {
  float lowest_floor = kInfinity;
  float highest_floor = -kInfinity;
  float lowest_ceiling = kInfinity;
};

std::vector<Neighbours> neighbours_by_sector(const Map& map) {
  std::vector<Neighbours> all(map.sectors.size());
  const auto note = [&](Neighbours& neighbours, const Sector& other) {
    neighbours.lowest_floor = std::min(neighbours.lowest_floor, other.floor);
    neighbours.highest_floor = std::max(neighbours.highest_floor, other.floor);
    // A shut neighbour is another leaf of the same door, or solid.
    if (other.ceiling <= other.floor) return;
    neighbours.lowest_ceiling = std::min(neighbours.lowest_ceiling, other.ceiling);
  };
  for (const Line& line : map.lines) {
    if (line.front == kVoid || line.back == kVoid || line.front == line.back) continue;
    note(all[line.front], map.sectors[line.back]);
    note(all[line.back], map.sectors[line.front]);
  }
  return all;
}

Room room_of(const Sector& sector, unsigned actions, const Neighbours& around) {
  Room room{.air = {sector.floor, std::max(sector.floor, sector.ceiling)}};
  if ((actions & kOpens) != 0 && around.lowest_ceiling != kInfinity) {
    room.air.top = std::max(room.air.top, around.lowest_ceiling - kDoorLip);
  }
  if ((actions & (kOpens | kShuts)) != 0 && !room.air.empty()) room.door = room.air;

  Span stops{sector.floor, sector.floor};
  if ((actions & kLowers) != 0) stops.bottom = std::min(stops.bottom, around.lowest_floor);
  if ((actions & kRises) != 0) stops.top = std::max(stops.top, around.highest_floor);
  if (!stops.empty()) {
    room.air.bottom = stops.bottom;
    room.lift = Span{stops.bottom - (stops.top - sector.floor), sector.floor};
  }
  return room;
}

}  // namespace

std::vector<Room> rooms_of(const Map& map) {
  const std::vector<unsigned> actions = actions_by_sector(map);
  const std::vector<Neighbours> neighbours = neighbours_by_sector(map);
  std::vector<Room> rooms;
  rooms.reserve(map.sectors.size());
  for (std::size_t i = 0; i < map.sectors.size(); ++i) {
    rooms.push_back(room_of(map.sectors[i], actions[i], neighbours[i]));
  }
  return rooms;
}

std::vector<std::string> unmodelled_features(const Map& map) {
  using Numbers = std::initializer_list<int>;
  const auto has_line = [&](Numbers doom, Numbers hexen) {
    return std::any_of(map.lines.begin(), map.lines.end(), [&](const Line& line) {
      return is_one_of(line.special, map.numbering == Numbering::kDoom ? doom : hexen);
    });
  };
  const auto has_thing = [&](Numbers types) {
    return std::any_of(map.things.begin(), map.things.end(),
                       [&](const Thing& thing) { return is_one_of(thing.type, types); });
  };
  std::vector<std::string> warnings;
  if (has_line({281, 289, 300, 301, 302, 303, 304, 305, 306, 400, 401, 402, 403}, {160})) {
    warnings.emplace_back("the map has 3D floors, which are not modelled: their space is empty");
  }
  if (map.has_planes || has_line({340, 341, 342, 343, 344, 345, 346, 347}, {118, 181}) ||
      has_thing({1500, 1501, 1504, 1505, 9500, 9501, 9502, 9503, 9510, 9511})) {
    warnings.emplace_back("the map has slopes, which are not modelled: their sectors are flat");
  }
  if (has_line({358, 359, 376, 377}, {57, 107, 156, 301}) || has_thing({9077, 9078})) {
    warnings.emplace_back("the map has portals, which are not modelled: nothing passes through");
  }
  if (has_line({348, 349}, {1, 5})) {
    warnings.emplace_back("the map has polyobjects, which are not modelled: they stay where drawn");
  }
  return warnings;
}

}  // namespace wary::importer::doom
