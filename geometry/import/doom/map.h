// A Doom map as its editor drew it, whichever form it was stored in. Lengths are map units.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

namespace wary::importer::doom {

// In place of a sector: the solid space behind one-sided lines.
inline constexpr int kVoid = -1;

struct Line {
  std::int64_t from = 0;  // Vertices.
  std::int64_t to = 0;
  int front = kVoid;  // The sector on the right, looking from `from` to `to`.
  int back = kVoid;
  bool impassable = false;
  int special = 0;                 // What using or crossing the line does,
  int tag = 0;                     // and to which sectors.
  std::array<int, 2> arguments{};  // With Hexen's numbering, the next two after `tag`.
};

struct Thing {
  glm::dvec2 at{0};
  int type = 0;
  int id = 0;  // With Hexen's numbering.
};

struct Sector {
  float floor = 0;
  float ceiling = 0;
  bool sky = false;
  int special = 0;
  std::vector<int> tags;
};

enum class Numbering { kDoom, kHexen };  // Of specials.

struct Map {
  Numbering numbering = Numbering::kDoom;
  std::vector<glm::dvec2> vertices;
  std::vector<Line> lines;  // Their vertices and sectors exist.
  std::vector<Sector> sectors;
  std::vector<Thing> things;
  bool has_planes = false;  // UDMF's sloped sectors and vertex heights.
};

// Doom's, Hexen's and Strife's names for the ceiling that shows the sky.
bool is_sky_flat(std::string_view name);

// The names of a WAD's maps, in order.
std::vector<std::string> map_names(std::string_view wad);

// `name` may be empty when the WAD holds one map.
Map read_map(std::string_view wad, std::string_view name);

// A TEXTMAP lump. Its lines' `front` and `back` are still sidedef numbers: `side_sectors` receives
// each sidedef's sector.
Map parse_udmf(std::string_view text, std::vector<int>& side_sectors);

}  // namespace wary::importer::doom
