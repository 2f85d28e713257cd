#include "tests/geometry/import/samples.h"

#include <algorithm>

#include <fmt/core.h>

namespace wary::test {
namespace {

std::string rectangle_corners() { return bytes_of<float>({0, 0, 0, 2, 0, 0, 2, 0, -3, 0, 0, -3}); }

std::string u32(std::size_t value) { return bytes_of({static_cast<std::uint32_t>(value)}); }
std::string u16(int value) { return bytes_of({static_cast<std::uint16_t>(value)}); }

std::string padded(std::string text, std::size_t size, char filling = '\0') {
  text.resize(size, filling);
  return text;
}

std::string ply_header(std::string_view format) {
  return fmt::format(
      "ply\nformat {} 1.0\ncomment a rectangle\nelement vertex 4\nproperty float x\n"
      "property float y\nproperty float z\nelement face 1\n"
      "property list uchar int vertex_indices\nend_header\n",
      format);
}

std::string udmf(const MapSketch& map) {
  std::string text = "// A sketch\nnamespace = \"zdoom\";\n";
  int vertices = 0;
  int sides = 0;
  for (const MapSketch::Line& line : map.lines) {
    for (const MapSketch::Point point : {line.from, line.to}) {
      text += fmt::format("vertex {{ x = {}.0; y = {}.0; }}\n", point.x, point.y);
    }
    text += fmt::format("linedef /* {0} */ {{ v1 = {0}; v2 = {1}; sidefront = {2}; ", vertices,
                        vertices + 1, sides++);
    vertices += 2;
    if (line.back >= 0) text += fmt::format("sideback = {}; ", sides++);
    text += fmt::format("blocking = {}; special = {}; arg0 = {:#x}; }}\n", line.impassable,
                        line.special, line.tag);
    for (const int sector : {line.front, line.back}) {
      if (sector >= 0) text += fmt::format("sidedef {{ sector = {}; }}\n", sector);
    }
  }
  for (const MapSketch::Sector& sector : map.sectors) {
    text += fmt::format(
        "Sector\n{{\nHeightFloor = {};\nheightceiling = {};\ntextureceiling = \"{}\";\nid = {};\n"
        "special = {};\ncomment = \"a \\\"}}\\\" in a string\";\n}}\n",
        sector.floor, sector.ceiling, sector.sky ? "F_SKY1" : "FLAT1", sector.tag, sector.special);
  }
  for (const auto& [at, type, id] : map.things) {
    text += fmt::format("thing {{ x = {}; y = {}; type = {}; id = {}; }}\n", at.x, at.y, type, id);
  }
  return text;
}

}  // namespace

std::string rectangle_obj() {
  return "# A rectangle\nmtllib absent.mtl\no floor\nv 0 0 0\nv 2 0 0\nv 2 0 -3\nv 0 0 -3\n"
         "vn 0 1 0\nusemtl stone\nf 1//1 2//1 3//1 4//1\n";
}

std::string rectangle_text_stl() {
  return "solid floor\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 2 0 -3\n"
         "endloop\nendfacet\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 2 0 -3\n"
         "vertex 0 0 -3\nendloop\nendfacet\nendsolid floor\n";
}

std::string rectangle_binary_stl() {
  return padded("solid, though binary", 80, ' ') + u32(2) +
         bytes_of<float>({0, 1, 0, 0, 0, 0, 2, 0, 0, 2, 0, -3}) + u16(0) +
         bytes_of<float>({0, 1, 0, 0, 0, 0, 2, 0, -3, 0, 0, -3}) + u16(0);
}

std::string rectangle_text_ply() {
  return ply_header("ascii") + "0 0 0\n2 0 0\n2 0 -3\n0 0 -3\n4 0 1 2 3\n";
}

std::string rectangle_binary_ply(bool big_endian) {
  std::string words = rectangle_corners() + bytes_of<std::int32_t>({0, 1, 2, 3});
  for (auto word = words.begin(); big_endian && word != words.end(); word += 4) {
    std::reverse(word, word + 4);
  }
  return ply_header(big_endian ? "binary_big_endian" : "binary_little_endian") +
         words.insert(48, "\x04");
}

std::string glb(std::string json, std::string binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  binary.resize((binary.size() + 3) / 4 * 4);
  return "glTF" + u32(2) + u32(28 + json.size() + binary.size()) + u32(json.size()) + "JSON" +
         json + u32(binary.size()) + padded("BIN", 4) + binary;
}

std::string rectangle_glb(std::string_view fields) {
  const std::string json = R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 136}],
    "bufferViews": [{"buffer": 0, "byteLength": 136}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
      {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "type": "SCALAR", "count": 6},
      {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "type": "VEC3", "count": 2},
      {"bufferView": 0, "byteOffset": 84, "componentType": 5122, "type": "VEC4", "count": 2,
       "normalized": true},
      {"bufferView": 0, "byteOffset": 100, "componentType": 5126, "type": "VEC3", "count": 2},
      {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 1,
       "indices": {"bufferView": 0, "byteOffset": 58, "componentType": 5123},
       "values": {"bufferView": 0, "byteOffset": 124}}}],
    "meshes": [{"name": "tile", "primitives": [
      {"attributes": {"POSITION": 0}, "indices": 1, "targets": [{"POSITION": 5}]}]}],)";
  return glb(json + std::string(fields) + "}",
             rectangle_corners() + bytes_of<std::uint16_t>({0, 1, 2, 0, 2, 3}) +
                 bytes_of<float>({0, 0, 0, 10, 0, 0}) +
                 bytes_of<std::int16_t>({0, 0, 0, 32767, 0, 23170, 0, 23170}) +
                 bytes_of<float>({1, 1, 1, 2, 2, 2, 0, 1, 0}));
}

std::string triangle_fbx(bool z_up, double centimetres_per_unit) {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {{
  FBXVersion: 7400
}}
GlobalSettings:  {{
  Properties70:  {{
    P: "UpAxis", "int", "Integer", "",{}
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",{}
    P: "FrontAxisSign", "int", "Integer", "",{}
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",{}
  }}
}}
Objects:  {{
  Geometry: 10, "Geometry::", "Mesh" {{
    Vertices: *9 {{
      a: 0,0,0,100,0,0,0,200,0
    }}
    PolygonVertexIndex: *3 {{
      a: 0,1,-3
    }}
  }}
  Model: 20, "Model::Ramp", "Mesh" {{
    Properties70:  {{
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300
    }}
  }}
}}
Connections:  {{
  C: "OO",20,0
  C: "OO",10,20
}}
)",
                     z_up ? 2 : 1, z_up ? 1 : 2, z_up ? -1 : 1, centimetres_per_unit);
}

std::string wad(const Lumps& lumps) {
  std::string data;
  std::string directory;
  for (const auto& [name, bytes] : lumps) {
    directory += u32(12 + data.size()) + u32(bytes.size()) + padded(name, 8);
    data += bytes;
  }
  return "PWAD" + u32(lumps.size()) + u32(12 + data.size()) + data + directory;
}

void MapSketch::add_box(Point low, Point high, int inside, int outside) {
  const std::vector<Point> corners{low, {low.x, high.y}, high, {high.x, low.y}};
  for (int i = 0; i < 4; ++i) lines.push_back({corners[i], corners[(i + 1) % 4], inside, outside});
}

Lumps MapSketch::lumps(const std::string& name, MapForm form) const {
  if (form == MapForm::kUdmf) return {{name, ""}, {"TEXTMAP", udmf(*this)}, {"ENDMAP", ""}};
  std::string vertexes;
  std::string linedefs;
  std::string sidedefs;
  std::string records;
  for (const Line& line : lines) {
    for (const Point point : {line.from, line.to}) {
      linedefs += u16(static_cast<int>(vertexes.size() / 4));
      vertexes += u16(point.x) + u16(point.y);
    }
    linedefs += u16(line.impassable ? 1 : 0);
    linedefs += form == MapForm::kDoom ? u16(line.special) + u16(line.tag)
                                       : padded(u16(line.special | line.tag << 8), 6);
    for (const int sector : {line.front, line.back}) {
      linedefs += u16(sector < 0 ? 0xFFFF : static_cast<int>(sidedefs.size() / 30));
      if (sector >= 0) sidedefs += padded("", 28) + u16(sector);
    }
  }
  for (const Sector& sector : sectors) {
    records += u16(sector.floor) + u16(sector.ceiling) + padded("FLAT1", 8) +
               padded(sector.sky ? "F_SKY1" : "FLAT1", 10) + u16(sector.special) + u16(sector.tag);
  }
  std::string thing_records;
  for (const auto& [at, type, id] : things) {
    const std::string place = u16(at.x) + u16(at.y);
    thing_records += form == MapForm::kDoom ? padded(padded(place, 6) + u16(type), 10)
                                            : padded(padded(u16(id) + place, 10) + u16(type), 20);
  }
  Lumps all{{name, ""},
            {"THINGS", thing_records},
            {"LINEDEFS", linedefs},
            {"SIDEDEFS", sidedefs},
            {"VERTEXES", vertexes},
            {"SECTORS", records}};
  if (form == MapForm::kHexen) all.emplace_back("BEHAVIOR", "");
  return all;
}

MapSketch corridor(std::vector<MapSketch::Sector> sectors) {
  MapSketch map{std::move(sectors)};
  const int count = static_cast<int>(map.sectors.size());
  const auto edge = [](int i) { return static_cast<std::int16_t>(64 * i); };
  for (int i = 0; i < count; ++i) {
    map.lines.push_back({{edge(i + 1), 64}, {edge(i + 1), 0}, i, i + 1 < count ? i + 1 : -1});
  }
  for (int i = 0; i < count; ++i) {
    map.lines.push_back({{edge(i), 64}, {edge(i + 1), 64}, i});
    map.lines.push_back({{edge(i + 1), 0}, {edge(i), 0}, i});
  }
  map.lines.push_back({{0, 0}, {0, 64}, 0});
  return map;
}

MapSketch door_and_lift(MapForm form) {
  MapSketch map = corridor({{0, 128}, {0, 0}, {0, 256, true}, {96, 256, false, 7}, {96, 256}});
  map.lines[0].special = form == MapForm::kDoom ? 1 : 12;
  map.lines[2].special = 62;
  map.lines[2].tag = 7;
  return map;
}

}  // namespace wary::test
