#include "service/tools/cli/crowd_arena.h"

#include <oneapi/tbb/parallel_for.h>

#include "service/tools/cli/console.h"
#include "service/tools/cli/json.h"
#include "service/tools/games/crowd_run.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

// In pixels.
constexpr int kPanel = 500;
constexpr int kPage = 3 * kPanel;
constexpr int kCaption = 44;
constexpr int kMargin = 10;

struct Played {
  CrowdScene scene;
  bool jittered;
  std::optional<CrowdRun> run;
};

std::string seconds_of(const CrowdJudge& judge) {
  return judge.seconds ? fmt::format("{:.1f} s", *judge.seconds) : "never";
}

void print_table(std::span<const Played> all) {
  constexpr const char* kRow = "{:<36}{:<10}{:>9}{:>9}{:>11}{:>11}{:>12}\n";
  fmt::print(kRow, "Scene", "Starts", "Through", "Time", "Least gap", "Reversals", "Violations");
  for (const auto& [scene, jittered, run] : all) {
    const CrowdJudge& judge = run->judge;
    fmt::print(kRow, scene.title, jittered ? "jittered" : "exact", judge.through, seconds_of(judge),
               fmt::format("{:.2f} m", judge.least_gap), fmt::format("{:.3f}", judge.reversals()),
               judge.violations);
  }
}

void print_json(std::span<const Played> all, std::uint64_t seed) {
  Json rows = Json::array();
  for (const auto& [scene, jittered, run] : all) {
    const CrowdJudge& judge = run->judge;
    rows.push_back({{"scene", scene.name},
                    {"jittered", jittered},
                    {"npcs", scene.npcs.size()},
                    {"through", judge.through},
                    {"seconds", judge.seconds ? Json(*judge.seconds) : Json()},
                    {"least_gap_meters", judge.least_gap},
                    {"reversals", judge.reversals()},
                    {"violations", judge.violations}});
  }
  print_object({{"seed", seed}, {"scenes", rows}});
}

Box window_of(const Played& played) {
  Box window;
  for (const std::vector<Vec3>& trail : played.run->judge.trails) {
    for (const Vec3 point : trail) window.add(point);
  }
  return window.grown(Vec3(2));
}

Canvas draw_trails(const Played& played, int pixels) {
  const Scene scene(played.scene.level);
  const std::vector<std::vector<Vec3>>& trails = played.run->judge.trails;
  Picture picture(scene, Floor(scene), {.window = window_of(played), .size = pixels});
  const auto color_of = [&](std::size_t i) {
    const CrowdScene::Npc& npc = played.scene.npcs[i];
    return npc.goal.x > npc.start.x || played.scene.is_a_chase ? palette::kBlue : palette::kRed;
  };
  for (std::size_t i = 0; i < trails.size(); ++i)
    picture.line(trails[i], faded(color_of(i), 0.45F), 1);
  for (std::size_t i = 0; i < trails.size(); ++i) {
    picture.ring(trails[i].back(), played.scene.npcs[i].body.radius, color_of(i), 1);
  }
  return picture.map();
}

// The jittered runs: those that are about square side by side, and then a row for each long one.
void draw(std::span<const Played> all, const std::string& file) {
  struct Panel {
    const Played* played;
    glm::ivec2 corner;
    Canvas map;
  };
  std::vector<Panel> panels;
  glm::ivec2 next(0);
  int bottom = 0;
  for (const bool long_ones : {false, true}) {
    for (const Played& played : all) {
      const Vec3 size = window_of(played).size();
      if (!played.jittered || (size.x > 2 * size.z) != long_ones) continue;
      const int width = long_ones ? kPage : kPanel;
      if (next.x + width > kPage) next = {0, bottom};
      panels.push_back({&played, next, draw_trails(played, width - 2 * kMargin)});
      bottom = std::max(bottom, next.y + kCaption + panels.back().map.height());
      next.x += width;
    }
  }
  Canvas page(kPage, bottom + kMargin, palette::kBackground);
  for (const auto& [played, corner, map] : panels) {
    const std::string caption = played->scene.title + ": " + seconds_of(played->run->judge);
    page.text(Vec2(corner) + Vec2(kMargin, kCaption / 2.0F), caption, 20).paint(palette::kText);
    page.paste(map, corner.x + kMargin, corner.y + kCaption);
  }
  page.save_png(file);
  say("Drew {}", printable(file));
}

}  // namespace

void play_crowds(const LevelFile& file, std::uint64_t seed, const std::string& picture, bool json) {
  const SurveyedLevel surveyed(read_arena_level(file));
  std::vector<Played> all;
  const std::vector<CrowdScene> exact = crowd_scenes(std::nullopt);
  const std::vector<CrowdScene> jittered = crowd_scenes(seed);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    all.push_back({exact[i], false});
    all.push_back({jittered[i], true});
  }
  all.push_back({chase_scene(surveyed.scene.shared_level(), surveyed.floor, seed), true});
  tbb::parallel_for(std::size_t{0}, all.size(),
                    [&](std::size_t i) { all[i].run.emplace(play_crowd(all[i].scene)); });
  if (!picture.empty()) draw(all, picture);
  json ? print_json(all, seed) : print_table(all);
}

}  // namespace wary
