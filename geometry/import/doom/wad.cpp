// The WAD container, and maps in Doom's and Hexen's binary forms. Nodes are never read.
#include <algorithm>
#include <array>
#include <span>

#include "geometry/import/doom/map.h"
#include "geometry/import/input.h"
#include "geometry/import/text.h"

namespace wary::importer::doom {
namespace {

struct Lump {
  std::string name;
  std::string_view bytes;
};

struct StoredMap {
  std::string name;
  std::vector<Lump> lumps;

  const Lump* find(std::string_view wanted) const {
    const auto lump = std::find_if(lumps.begin(), lumps.end(), [&](const Lump& each) {
      return same_ignoring_case(each.name, wanted);
    });
    return lump == lumps.end() ? nullptr : &*lump;
  }

  ByteReader records(std::string_view lump_name, std::size_t record_bytes) const {
    const Lump* lump = find(lump_name);
    if (lump == nullptr) fail("map {} has no {} lump", name, lump_name);
    if (lump->bytes.size() % record_bytes != 0) {
      fail("map {}: {} is not a whole number of {}-byte records", name, lump_name, record_bytes);
    }
    return {lump->bytes, lump_name};
  }
};

std::string_view take_name(ByteReader& reader) {
  const std::string_view padded = reader.take(8);
  return padded.substr(0, padded.find('\0'));
}

std::vector<Lump> read_directory(std::string_view wad) {
  ByteReader header(wad, "the WAD's header");
  const std::string_view magic = header.take(4);
  if (magic != "IWAD" && magic != "PWAD") fail("not a WAD: it does not start with IWAD or PWAD");
  const auto count = header.read<std::uint32_t>();
  const std::size_t start = header.read<std::uint32_t>();
  ByteReader directory(wad.substr(std::min(start, wad.size())), "the WAD's directory");
  std::vector<Lump> lumps;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::size_t offset = directory.read<std::uint32_t>();
    const std::size_t size = directory.read<std::uint32_t>();
    const std::string name = printable(take_name(directory));
    if (size > 0 && offset + size > wad.size()) fail("truncated: lump {} ends past the file", name);
    lumps.push_back({name, size > 0 ? wad.substr(offset, size) : ""});
  }
  return lumps;
}

bool is_map_lump(const Lump& lump) {
  constexpr std::array kNames{"THINGS",   "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS",
                              "SSECTORS", "NODES",    "SECTORS",  "REJECT",   "BLOCKMAP",
                              "BEHAVIOR", "SCRIPTS",  "TEXTMAP"};
  return std::any_of(kNames.begin(), kNames.end(),
                     [&](const char* name) { return same_ignoring_case(lump.name, name); });
}

// A map is a marker of any name followed by map lumps. A repeated name replaces the earlier map.
std::vector<StoredMap> find_maps(std::string_view wad) {
  const std::vector<Lump> lumps = read_directory(wad);
  std::vector<StoredMap> maps;
  for (auto marker = lumps.begin(); marker != lumps.end();) {
    const auto end = std::find_if_not(marker + 1, lumps.end(), is_map_lump);
    StoredMap map{marker->name, {marker + 1, end}};
    marker = end;
    if (map.find("LINEDEFS") == nullptr && map.find("TEXTMAP") == nullptr) continue;
    std::erase_if(maps, [&](const StoredMap& old) { return old.name == map.name; });
    maps.push_back(std::move(map));
  }
  return maps;
}

const StoredMap& choose(const std::vector<StoredMap>& maps, std::string_view name) {
  if (maps.empty()) fail("this WAD holds no maps");
  if (name.empty() && maps.size() == 1) return maps.front();
  std::string names;
  for (const StoredMap& map : maps) {
    if (!name.empty() && same_ignoring_case(map.name, name)) return map;
    names += " " + map.name;
  }
  if (name.empty()) fail("holds {} maps; choose one with --map:{}", maps.size(), names);
  fail("has no map {}; choose one with --map:{}", excerpt(name), names);
}

Line take_line_record(ByteReader& reader, Numbering numbering) {
  Line line;
  line.from = reader.read<std::uint16_t>();
  line.to = reader.read<std::uint16_t>();
  line.impassable = (reader.read<std::uint16_t>() & 1) != 0;
  if (numbering == Numbering::kHexen) {
    line.special = reader.read<std::uint8_t>();
    line.tag = reader.read<std::uint8_t>();
    for (int& argument : line.arguments) argument = reader.read<std::uint8_t>();
    reader.take(2);  // The last two arguments.
  } else {
    line.special = reader.read<std::uint16_t>();
    line.tag = reader.read<std::uint16_t>();
  }
  for (int* side : {&line.front, &line.back}) {
    const auto number = reader.read<std::uint16_t>();
    *side = number == 0xFFFF ? kVoid : number;
  }
  return line;
}

Sector take_sector_record(ByteReader& reader) {
  Sector sector;
  sector.floor = reader.read<std::int16_t>();
  sector.ceiling = reader.read<std::int16_t>();
  take_name(reader);  // The floor's texture.
  sector.sky = is_sky_flat(take_name(reader));
  reader.take(2);  // Light.
  sector.special = reader.read<std::uint16_t>();
  sector.tags = {reader.read<std::uint16_t>()};
  return sector;
}

Thing take_thing_record(ByteReader& reader, Numbering numbering) {
  const bool hexen = numbering == Numbering::kHexen;
  Thing thing;
  if (hexen) thing.id = reader.read<std::uint16_t>();
  thing.at.x = reader.read<std::int16_t>();
  thing.at.y = reader.read<std::int16_t>();
  reader.take(hexen ? 4 : 2);  // Hexen's height, and the angle.
  thing.type = reader.read<std::uint16_t>();
  reader.take(hexen ? 8 : 2);  // Flags, and Hexen's special.
  return thing;
}

Map parse_binary(const StoredMap& stored, std::vector<int>& side_sectors) {
  const bool hexen = stored.find("BEHAVIOR") != nullptr;
  Map map{.numbering = hexen ? Numbering::kHexen : Numbering::kDoom};
  for (ByteReader reader = stored.records("VERTEXES", 4); reader.remaining() > 0;) {
    const auto x = reader.read<std::int16_t>();
    map.vertices.emplace_back(x, reader.read<std::int16_t>());
  }
  for (ByteReader reader = stored.records("LINEDEFS", hexen ? 16 : 14); reader.remaining() > 0;) {
    map.lines.push_back(take_line_record(reader, map.numbering));
  }
  for (ByteReader reader = stored.records("SIDEDEFS", 30); reader.remaining() > 0;) {
    reader.take(28);  // Textures and their offsets.
    side_sectors.push_back(reader.read<std::uint16_t>());
  }
  for (ByteReader reader = stored.records("SECTORS", 26); reader.remaining() > 0;) {
    map.sectors.push_back(take_sector_record(reader));
  }
  if (const Lump* things = stored.find("THINGS")) {
    const std::size_t size = hexen ? 20 : 10;
    for (ByteReader reader(things->bytes, "THINGS"); reader.remaining() >= size;) {
      map.things.push_back(take_thing_record(reader, map.numbering));
    }
  }
  return map;
}

// Checks what each line refers to, and replaces its sidedef numbers with their sectors.
void link_lines(Map& map, std::span<const int> side_sectors, std::string_view name) {
  for (std::size_t i = 0; i < map.lines.size(); ++i) {
    const auto check = [&](std::int64_t number, std::size_t count, const char* kind) {
      if (number >= 0 && std::cmp_less(number, count)) return;
      fail("map {}: linedef {} uses {} {}, but there are {}", name, i, kind, number, count);
    };
    Line& line = map.lines[i];
    check(line.from, map.vertices.size(), "vertex");
    check(line.to, map.vertices.size(), "vertex");
    for (int* side : {&line.front, &line.back}) {
      if (*side == kVoid) continue;
      check(*side, side_sectors.size(), "sidedef");
      *side = side_sectors[*side];
      check(*side, map.sectors.size(), "sector");
    }
  }
}

}  // namespace

bool is_sky_flat(std::string_view name) {
  const std::string lowered = lower_case(name);
  return lowered == "f_sky1" || lowered == "f_sky" || lowered == "f_sky001";
}

std::vector<std::string> map_names(std::string_view wad) {
  std::vector<std::string> names;
  for (const StoredMap& map : find_maps(wad)) names.push_back(map.name);
  return names;
}

Map read_map(std::string_view wad, std::string_view name) {
  const std::vector<StoredMap> maps = find_maps(wad);
  const StoredMap& stored = choose(maps, name);
  const Lump* text = stored.find("TEXTMAP");
  std::vector<int> side_sectors;
  Map map =
      text != nullptr ? parse_udmf(text->bytes, side_sectors) : parse_binary(stored, side_sectors);
  link_lines(map, side_sectors, stored.name);
  return map;
}

}  // namespace wary::importer::doom
