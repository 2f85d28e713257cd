// Small level files made in code, for the importers' tests and as the fuzzers' seeds.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wary::test {

template <typename T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

// Each is the rectangle from (0, 0, 0) to (2, 0, -3), facing up, named "floor" where it can be.
std::string rectangle_obj();
std::string rectangle_text_stl();
std::string rectangle_binary_stl();
std::string rectangle_text_ply();
std::string rectangle_binary_ply(bool big_endian);

// The same rectangle as meshes[0], named "tile". `fields` are the glTF's other top-level fields.
// Accessors 2, 3 and 4 hold two instances: one left alone, and one scaled by 2, given a quarter
// turn about Y and moved by (10, 0, 0). Accessor 5 is sparse, and lifts the last corner by 1.
std::string rectangle_glb(std::string_view fields = R"("nodes": [{"mesh": 0}])");
std::string glb(std::string json, std::string binary);

// A text FBX holding the triangle (0, 0, 0), (100, 0, 0), (0, 200, 0), moved by (0, 0, 300).
std::string triangle_fbx(bool z_up, double centimetres_per_unit);

using Lumps = std::vector<std::pair<std::string, std::string>>;
std::string wad(const Lumps& lumps);

enum class MapForm { kDoom, kHexen, kUdmf };

struct MapSketch {
  struct Sector {
    std::int16_t floor = 0;
    std::int16_t ceiling = 128;
    bool sky = false;
    std::int16_t tag = 0;
    std::uint16_t special = 0;
  };
  struct Point {
    std::int16_t x;
    std::int16_t y;
  };
  struct Line {
    Point from;
    Point to;
    int front;  // Sectors; -1 for none.
    int back = -1;
    bool impassable = false;
    std::uint16_t special = 0;
    std::uint8_t tag = 0;
  };
  struct Thing {
    Point at;
    std::uint16_t type;
    std::uint16_t id = 0;  // Doom's form has none.
  };

  std::vector<Sector> sectors;
  std::vector<Line> lines;
  std::vector<Thing> things;

  // Lines round a rectangle, clockwise from its west side, with `inside` in front.
  void add_box(Point low, Point high, int inside, int outside = -1);
  Lumps lumps(const std::string& name, MapForm form) const;
};

// Square sectors 64 units wide in a row along X, from the origin. lines[i] has sector i in front
// and sector i + 1 behind.
MapSketch corridor(std::vector<MapSketch::Sector> sectors);

// A corridor of five: a room, a shut door, a room under the sky, a lift, and a high room.
MapSketch door_and_lift(MapForm form);

}  // namespace wary::test
