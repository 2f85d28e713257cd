// Heightmaps as engines export them, and several files as one level.
#include <gmock/gmock.h>
#include <zlib.h>

#include "tests/geometry/import/scratch.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

using Values = std::vector<int>;

// A value is then a height.
const ImportOptions kPlain{.heightmap = {.spacing = 1, .height = 65'535}};

Values ground(std::uint32_t columns, std::uint32_t rows) {
  Values values;
  for (const float height : hills(columns, rows, 2).heights)
    values.push_back(std::lround(30'000 + height * 900));
  return values;
}

std::string raw(const Values& values, bool big_endian = false) {
  std::string bytes;
  for (const int value : values) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

std::string word(std::uint32_t number) {
  return raw({static_cast<int>(number >> 16), static_cast<int>(number & 0xFFFF)}, true);
}

enum Colour : char { kGrey = 0, kRgb = 2, kGreyAndAlpha = 4 };

std::string png(const std::string& pixels, std::uint32_t columns, std::uint32_t rows,
                Colour colour = kGrey, char bits = 16) {
  const auto bytes_of = [](const std::string& text) {
    return reinterpret_cast<const Bytef*>(text.data());
  };
  const auto chunk = [&](const std::string& body) {
    return word(body.size() - 4) + body + word(crc32(0, bytes_of(body), body.size()));
  };
  std::string lines;
  const std::size_t line = pixels.size() / rows;
  for (std::size_t row = 0; row < rows; ++row) lines += '\0' + pixels.substr(row * line, line);
  uLongf size = compressBound(lines.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(lines), lines.size());
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR" + word(columns) + word(rows) + std::string{bits, colour, 0, 0, 0}) +
         chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

Terrain terrain_in(const std::string& name, const std::string& bytes,
                   const ImportOptions& options = kPlain) {
  return import_bytes(name, bytes, options).level.terrains.at(0);
}

Values values_of(const Terrain& terrain) {
  return {terrain.heights.begin(), terrain.heights.end()};
}

TEST(Heightmap, EveryFormGivesTheSameHeights) {
  for (const std::uint32_t side : {33, 64, 127, 505}) {
    const Values values = ground(side, side);
    ImportOptions mac = kPlain;
    mac.heightmap.big_endian = true;
    for (const Terrain& terrain :
         {terrain_in("land.raw", raw(values)), terrain_in("land.R16", raw(values)),
          terrain_in("land.raw", raw(values, true), mac),
          terrain_in("land.PNG", png(raw(values, true), side, side))}) {
      EXPECT_EQ(terrain.name, "land");
      EXPECT_EQ(terrain.columns, side);
      EXPECT_EQ(values_of(terrain), values);
    }
  }
}

TEST(Heightmap, FlagsPlaceItInTheGamesFrame) {
  const ImportOptions options{.frame = kUnrealFrame,
                              .heightmap = {.size = 400,
                                            .height = 1000,
                                            .origin = {1, 2, 3},
                                            .columns = 3,
                                            .hole = 7,
                                            .flip_rows = true,
                                            .other_diagonal = true}};
  const LevelData level =
      import_level_isolated(scratch_file("a.raw", raw({0, 7, 65'535, 13'107, 0, 0})), options)
          .level;
  EXPECT_EQ(level.frame, kUnrealFrame);
  const Terrain& terrain = level.terrains.at(0);
  EXPECT_THAT(terrain.heights, ElementsAre(200, 0, 0, 0, IsNan(), 1000));
  EXPECT_EQ(terrain.point({2, 1}, UpAxis::kZ), Vec3(401, 202, 1003));
  EXPECT_TRUE(terrain.other_diagonal);
}

TEST(Heightmap, ClearPixelsAreHolesAndEightBitsGetAWarning) {
  const std::string pixels = raw({1, 65'535, 2, 0, 3, 65'535, 4, 9}, true);
  EXPECT_THAT(terrain_in("a.png", png(pixels, 2, 2, kGreyAndAlpha)).heights,
              ElementsAre(1, IsNan(), 3, 4));
  const ImportedLevel coarse =
      import_bytes("a.png", png({0, 1, 2, '\xFF'}, 2, 2, kGrey, 8), kPlain);
  EXPECT_THAT(coarse.level.terrains.at(0).heights, ElementsAre(0, 257, 514, 65'535));
  EXPECT_THAT(coarse.warnings, ElementsAre(HasSubstr("16 bits")));
}

TEST(Heightmap, WhatIsAmbiguousIsNamed) {
  EXPECT_THAT(refusal("a.raw", raw(ground(30, 20)), kPlain),
              HasSubstr("no square, so give --terrain-columns"));
  EXPECT_THAT(refusal("a.raw", raw(ground(256, 64)), kPlain), HasSubstr("looks like 256 by 64"));
  EXPECT_THAT(refusal("a.raw", raw(ground(64, 256)), kPlain), HasSubstr("looks like 64 by 256"));
  EXPECT_THAT(refusal("a.raw", raw(ground(65, 65), true), kPlain),
              HasSubstr("--terrain-byte-order"));
  EXPECT_THAT(refusal("a.raw", raw(ground(65, 65))),
              HasSubstr("65 by 65 samples, which does not say"));
  ImportOptions wide = kPlain;
  wide.heightmap.columns = 256;
  EXPECT_EQ(terrain_in("a.raw", raw(ground(256, 64)), wide).rows(), 64);
  EXPECT_THAT(refusal("a.raw", raw(ground(65, 65)), wide), HasSubstr("whole rows of 256"));
}

TEST(Heightmap, WhatIsWrongIsNamed) {
  const std::string whole = png(raw(ground(65, 65), true), 65, 65);
  EXPECT_THAT(refusal("a.png", whole.substr(0, whole.size() / 2), kPlain),
              HasSubstr("cannot be read"));
  EXPECT_THAT(refusal("a.raw", whole, kPlain), HasSubstr("correct its extension"));
  EXPECT_THAT(refusal("a.png", raw(ground(4, 4)), kPlain), HasSubstr("holds no PNG"));
  EXPECT_THAT(refusal("a.png", png(raw(ground(6, 2)), 2, 2, kRgb), kPlain), HasSubstr("in colour"));
  EXPECT_THAT(refusal("a.raw", std::string(1089, 'x'), kPlain), HasSubstr("not 16 bits"));
  EXPECT_THAT(refusal("a.raw", raw({1}), kPlain), HasSubstr("at least 2 by 2"));
  ImportOptions in_metres = kPlain;
  in_metres.frame = kUnrealFrame;
  EXPECT_THAT(refusal("a.png", whole, in_metres), HasSubstr("0.01 m apart"));
}

TEST(Join, NamesStayUniqueAndPartsKeepTheirOwnMeshes) {
  const auto door = [](const std::string& x, const std::string& more) {
    const std::string text = "o door\nv " + x + " 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n" + more;
    return import_bytes("a.obj", text,
                        {.exclude = {"none"}, .see_through = {"land"}, .movable = {"door"}});
  };
  const ImportedLevel joined =
      join_levels({{"a.obj", door("1", "o land\nf 1 2 3\n")},
                   {"b.obj", door("2", "")},
                   {"land.raw", import_bytes("land.raw", raw(ground(3, 3)), kPlain)}});
  const LevelData& level = joined.level;
  ASSERT_EQ(level.parts.size(), 2);
  EXPECT_EQ(level.parts[1].name, "door_2");
  EXPECT_EQ(mesh_named(level, level.parts[0].mesh).bounds().max.x, 1);
  EXPECT_EQ(mesh_named(level, level.parts[1].mesh).bounds().max.x, 2);
  EXPECT_EQ(level.terrains.at(0).name, "land_2");
  EXPECT_THAT(joined.warnings, ElementsAre(HasSubstr("\"none\" matches no name"),
                                           HasSubstr("b.obj: parts renamed")));
}

}  // namespace
}  // namespace wary::test
