// How much of each Freedoom 2 map a walker can get to from the player's start.
//
// The floor is the walker's navmesh where it has a ceiling or the sky overhead. That leaves out
// the roofs, and the bottom of a shaft that its lift fills. Doors are open.
#include <unordered_set>

#include <fmt/core.h>

#include "geometry/import/doom/map.h"
#include "geometry/import/import.h"
#include "geometry/import/input.h"
#include "tests/bench/bench.h"
#include "tests/jobs/scenes.h"
#include "tests/support/real_levels.h"

namespace wary::bench {
namespace {

using Polygons = std::unordered_set<const Polygon*>;

struct Shares {
  double on_foot = 0;
  double with_links = 0;
};

Vec3 player_start(std::string_view wad, const std::string& name) {
  const std::vector<importer::doom::Thing> things = importer::doom::read_map(wad, name).things;
  // The game puts the player at the last, and dolls at any others.
  const auto start =
      std::find_if(things.rbegin(), things.rend(), [](const auto& each) { return each.type == 1; });
  if (start == things.rend()) throw std::runtime_error(name + " has no start for player 1");
  return kDoomFrame.point_in({start->at, 0});
}

bool is_floor(const Scene& scene, const Polygon& polygon) {
  const Vec3 knee = polygon.centre + kUp / 2.0F;
  const Hit overhead = scene.raycast({knee, knee + kUp * 2048.0F}, Channel::kMovement);
  return overhead && overhead.part == kNoPart;
}

Polygons reached_from(const Navmesh& navmesh, const Polygon* start) {
  Polygons reached{start};
  for (std::vector<const Polygon*> open{start}; !open.empty();) {
    const Polygon* polygon = open.back();
    open.pop_back();
    navmesh.for_each_exit(*polygon, [&](const Exit& exit) {
      if (reached.insert(exit.to).second) open.push_back(exit.to);
    });
  }
  return reached;
}

Shares shares_of(const Scene& scene, Vec3 start, const Walker& walker) {
  const auto ground = test::baked(scene.shared_level(), walker);
  std::vector<const Polygon*> floor = test::polygons_of(ground->navmesh());
  std::erase_if(floor, [&](const Polygon* polygon) { return !is_floor(scene, *polygon); });
  const Polygon* first = std::ranges::min(floor, {}, [&](const Polygon* polygon) {
    return glm::distance(flat(polygon->nearest_to(start)), flat(start));
  });
  const auto percent_reached = [&] {
    const Polygons reached = reached_from(ground->navmesh(), first);
    double all = 0;
    double within = 0;
    for (const Polygon* polygon : floor) {
      all += polygon->area();
      if (reached.contains(polygon)) within += polygon->area();
    }
    return 100 * within / all;
  };
  const double on_foot = percent_reached();
  ground->set_links(Links(scene.level().data().links).open());
  return {on_foot, percent_reached()};
}

}  // namespace

void reach() {
  const std::filesystem::path file = test::freedoom_wad(2);
  const std::string wad = importer::read_file(file);
  const std::vector<std::string> names = list_maps(file);
  // The second steps and drops as Doom's player does.
  const std::array walkers{Walker(), Walker{.step_height = 0.75F, .drop_height = 100}};
  const auto print = [](const std::string& what, const std::array<Shares, 2>& shares) {
    note(what, fmt::format("{:5.1f}% to {:5.1f}%     {:5.1f}% to {:5.1f}%", shares[0].on_foot,
                           shares[0].with_links, shares[1].on_foot, shares[1].with_links));
  };
  note("Floor reached, without links and with", "A default walker     Step 0.75 m, any drop");
  std::array<Shares, 2> mean;
  for (const std::string& name : names) {
    const Scene scene(std::make_shared<const Level>(import_level(file, {.map = name}).level));
    std::array<Shares, 2> shares;
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      shares[i] = shares_of(scene, player_start(wad, name), walkers[i]);
      mean[i].on_foot += shares[i].on_foot / names.size();
      mean[i].with_links += shares[i].with_links / names.size();
    }
    print(fmt::format("{}, {} links", name, scene.level().data().links.size()), shares);
  }
  print("Mean of the maps", mean);
}

}  // namespace wary::bench
