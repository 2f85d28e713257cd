// All 68 Freedoom maps against the lumps that the importer never reads: the BSP tree that the game
// finds floors with, and the REJECT table of sectors that cannot see each other.
#include <algorithm>
#include <cstring>
#include <memory>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "geometry/trace/scene.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/dice.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

// A place in a sector that has room to stand, in map units.
struct Spot {
  glm::vec2 at;
  int sector;
  float floor;
  float ceiling;
};

// Shares no code with the importer.
class GameMap {
 public:
  GameMap(std::string_view wad, const std::string& name) {
    const auto number = [&](std::size_t at) {
      std::uint32_t value = 0;
      std::memcpy(&value, &wad[at], 4);
      return value;
    };
    std::size_t entry = number(8);
    while (std::strncmp(&wad[entry + 8], name.c_str(), 8) != 0) entry += 16;
    for (std::string_view& lump : lumps_) {
      entry += 16;
      lump = wad.substr(number(entry), number(entry + 4));
    }
    for (int i = 0; i < count(kLines); ++i) {
      lines_.push_back({vertex(index(kLines, i, 0)), vertex(index(kLines, i, 1))});
    }
  }

  // Nothing in the void, in a shut sector, or where the tree and the lines disagree.
  std::optional<Spot> spot(glm::vec2 at) const {
    const int sector = sector_by_tree(at);
    if (sector != sector_by_lines(at)) return std::nullopt;
    const Spot spot{at, sector, value(kSectors, sector, 0), value(kSectors, sector, 1)};
    return spot.ceiling - spot.floor >= 2 ? std::optional(spot) : std::nullopt;
  }

  // Half anywhere in the map and half beside a line, so that small sectors get their share.
  std::vector<Spot> spots(std::size_t wanted, Dice& dice) const {
    std::vector<Spot> found;
    while (found.size() < wanted) {
      const auto& line = lines_[dice.below(lines_.size())];
      const Vec3 step = dice.heading() * dice.between(1, found.size() % 2 == 0 ? 16 : 512);
      const glm::vec2 at =
          glm::mix(line[0], line[1], dice.between(0, 1)) + glm::vec2(step.x, step.z);
      if (const std::optional<Spot> each = spot(at)) found.push_back(*each);
    }
    return found;
  }

  bool rejects(int a, int b) const {
    const std::size_t bit = static_cast<std::size_t>(a) * count(kSectors) + b;
    return bit / 8 < lumps_[kReject].size() && (lumps_[kReject][bit / 8] >> bit % 8 & 1) != 0;
  }

  // Seen from above, whether a one-sided line stands between two places.
  bool wall_between(glm::dvec2 from, glm::dvec2 to) const {
    const auto left = [](glm::dvec2 a, glm::dvec2 b, glm::dvec2 p) {
      return (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x);
    };
    for (int i = 0; i < count(kLines); ++i) {
      const auto [a, b] = lines_[i];
      const bool crosses =
          left(a, b, from) != left(a, b, to) && left(from, to, a) != left(from, to, b);
      if (crosses && sector_of(i, 1) < 0) return true;
    }
    return false;
  }

 private:
  enum Lump { kThings, kLines, kSides, kVertices, kSegs, kSubsectors, kNodes, kSectors, kReject };
  static constexpr std::array kRecordBytes{10, 14, 30, 4, 12, 4, 28, 26};

  int count(Lump lump) const { return static_cast<int>(lumps_[lump].size()) / kRecordBytes[lump]; }
  int index(Lump lump, int record, int field) const {
    std::uint16_t word = 0;
    std::memcpy(&word, &lumps_[lump].at(record * kRecordBytes[lump] + 2 * field), 2);
    return word;
  }
  float value(Lump lump, int record, int field) const {
    return static_cast<std::int16_t>(index(lump, record, field));
  }
  glm::vec2 vertex(int i) const { return {value(kVertices, i, 0), value(kVertices, i, 1)}; }

  int sector_of(int line, int side) const {
    const int sidedef = index(kLines, line, 5 + side);
    return sidedef == 0xFFFF ? -1 : index(kSides, sidedef, 14);
  }

  int sector_by_tree(glm::dvec2 at) const {
    int node = count(kNodes) - 1;
    while ((node & 0x8000) == 0) {
      const bool left = value(kNodes, node, 2) * (at.y - value(kNodes, node, 1)) >
                        value(kNodes, node, 3) * (at.x - value(kNodes, node, 0));
      node = index(kNodes, node, left ? 13 : 12);
    }
    const int seg = index(kSubsectors, node & 0x7FFF, 1);
    return sector_of(index(kSegs, seg, 3), index(kSegs, seg, 4));
  }

  // The side that faces `at` of the nearest line to the east; -1 within half a unit of a line.
  int sector_by_lines(glm::vec2 at) const {
    float nearest = kInfinity;
    int sector = -1;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const auto [a, b] = lines_[i];
      if (at.y < std::min(a.y, b.y) - 1 || at.y > std::max(a.y, b.y) + 1 || a == b) continue;
      const float along = glm::clamp(glm::dot(at - a, b - a) / glm::dot(b - a, b - a), 0.0F, 1.0F);
      if (glm::distance(at, glm::mix(a, b, along)) < 0.5F) return -1;
      if ((a.y > at.y) == (b.y > at.y)) continue;
      const float east = a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y) - at.x;
      if (east < 0 || east > nearest) continue;
      nearest = east;
      sector = sector_of(static_cast<int>(i), b.y > a.y ? 1 : 0);
    }
    return sector;
  }

  std::array<std::string_view, 9> lumps_;
  std::vector<std::array<glm::vec2, 2>> lines_;
};

Vec3 inside(glm::vec2 at, float height) { return kDoomFrame.point_in({at, height}); }

void expect_floors_and_ceilings(const Scene& scene, const std::vector<Spot>& spots) {
  for (const Spot& spot : spots) {
    const Vec3 start = inside(spot.at, spot.floor + 1);
    const auto reach = [&](float way) {
      const Hit hit = scene.raycast({start, start + kUp * (1000 * way)}, Channel::kMovement);
      return spot.floor + 1 + way * kDoomFrame.length_out(hit.distance);
    };
    const std::string where = fmt::format("sector {} ({}, {})", spot.sector, spot.at.x, spot.at.y);
    ASSERT_NEAR(reach(-1), spot.floor, 0.01) << where;
    if (scene.find_part(fmt::format("door_{}", spot.sector))) {
      ASSERT_GE(reach(1), spot.ceiling - 0.01) << where;
    } else {
      ASSERT_NEAR(reach(1), spot.ceiling, 0.01) << where;
    }
  }
}

// Returns how many pairs REJECT ruled out. Where it is `fallible`, a clear line is forgiven if the
// map's own lines show that no wall is in its way.
int expect_rejected_pairs_blocked(const Scene& scene, const GameMap& map, bool fallible,
                                  const std::vector<Spot>& spots, Dice& dice) {
  const auto eye = [&](const Spot& spot) {
    return inside(spot.at, dice.between(spot.floor + 0.5F, spot.ceiling - 0.5F));
  };
  int pairs = 0;
  for (int i = 0; i < 50'000; ++i) {
    const Spot& a = spots[dice.below(spots.size())];
    const Spot& b = spots[dice.below(spots.size())];
    if (!map.rejects(a.sector, b.sector)) continue;
    ++pairs;
    if (scene.blocked({eye(a), eye(b)}, Channel::kMovement)) continue;
    EXPECT_TRUE(fallible && !map.wall_between(a.at, b.at))
        << "from sector " << a.sector << " to " << b.sector;
  }
  return pairs;
}

// In a closed surface without T-junctions, each edge is also run the other way.
int open_edges(const LevelData& level) {
  using Edge = std::array<float, 6>;
  std::vector<Edge> forward;
  std::vector<Edge> backward;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.prefab || mesh.surface.see_through) continue;
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
      const Vec3 a = mesh.triangle(i / 3)[i % 3];
      const Vec3 b = mesh.triangle(i / 3)[(i + 1) % 3];
      forward.push_back({a.x, a.y, a.z, b.x, b.y, b.z});
      backward.push_back({b.x, b.y, b.z, a.x, a.y, a.z});
    }
  }
  std::sort(backward.begin(), backward.end());
  return static_cast<int>(std::count_if(forward.begin(), forward.end(), [&](const Edge& edge) {
    return !std::binary_search(backward.begin(), backward.end(), edge);
  }));
}

class Freedoom : public ::testing::TestWithParam<int> {};

TEST_P(Freedoom, EveryMapIsClosedAndAgreesWithItsNodesAndReject) {
  const std::filesystem::path file = freedoom_wad(GetParam());
  SKIP_WITHOUT(file);
  const std::string wad = contents_of(file);
  const std::vector<std::string> names = list_maps(file);
  ASSERT_EQ(names.size(), GetParam() == 1 ? 36 : 32);
  Dice dice(5);
  int pairs = 0;
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    const ImportedLevel imported = import_level(file, {.map = name});
    EXPECT_EQ(imported.warnings.size(), name == "E2M1" ? 1 : 0);  // It has ZDoom slopes.
    EXPECT_EQ(open_edges(imported.level), 0);
    const GameMap map(wad, name);
    const std::vector<Spot> spots = map.spots(2000, dice);
    expect_floors_and_ceilings(Scene(std::make_shared<Level>(imported.level)), spots);

    // REJECT knows only walls, so nothing else may help to block.
    const ImportOptions bare{.map = name, .exclude = {"impassable", "lift_*"}};
    const Scene walls(std::make_shared<Level>(import_level(file, bare).level));
    // E1M6's table cuts off a self-referencing sector that lies in the open, and E4M6's misses a
    // view from sector 493 to 232.
    const bool fallible = name == "E1M6" || name == "E4M6";
    pairs += expect_rejected_pairs_blocked(walls, map, fallible, spots, dice);
  }
  EXPECT_GT(pairs, 100'000);
  RecordProperty("rejected_pairs", pairs);
}

INSTANTIATE_TEST_SUITE_P(Phases, Freedoom, ::testing::Values(1, 2));

}  // namespace
}  // namespace wary::test
