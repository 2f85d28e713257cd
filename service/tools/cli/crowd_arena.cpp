#include "service/tools/cli/crowd_arena.h"

#include <oneapi/tbb/parallel_for.h>

#include "service/tools/cli/console.h"
#include "service/tools/cli/json.h"
#include "service/tools/games/crowd_run.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

constexpr int kPanel = 620;  // Pixels.
constexpr int kCaption = 44;
constexpr int kColumns = 3;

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

Picture draw_trails(const Played& played) {
  const Scene scene(played.scene.level);
  const std::vector<std::vector<Vec3>>& trails = played.run->judge.trails;
  Box window;
  for (const std::vector<Vec3>& trail : trails) {
    for (const Vec3 point : trail) window.add(point);
  }
  Picture picture(scene, Floor(scene), {.window = window.grown(Vec3(2)), .size = kPanel - 20});
  const auto color_of = [&](std::size_t i) {
    const CrowdScene::Npc& npc = played.scene.npcs[i];
    return npc.goal.x > npc.start.x || played.scene.is_a_chase ? palette::kBlue : palette::kRed;
  };
  for (std::size_t i = 0; i < trails.size(); ++i)
    picture.line(trails[i], faded(color_of(i), 0.45F), 1);
  for (std::size_t i = 0; i < trails.size(); ++i) {
    picture.ring(trails[i].back(), played.scene.npcs[i].body.radius, color_of(i), 1);
  }
  return picture;
}

void draw(std::span<const Played> all, const std::string& file) {
  Canvas page(kColumns * kPanel, 2 * (kPanel + kCaption), palette::kBackground);
  for (int panel = 0; const Played& played : all) {
    if (!played.jittered) continue;
    const glm::ivec2 corner(panel % kColumns * kPanel + 10, panel / kColumns * (kPanel + kCaption));
    ++panel;
    const std::string caption = played.scene.title + ": " + seconds_of(played.run->judge);
    page.text(Vec2(corner) + Vec2(0, kCaption / 2.0F), caption, 20).paint(palette::kText);
    page.paste(draw_trails(played).map(), corner.x, corner.y + kCaption);
  }
  page.save_png(file);
  say("Drew {}", printable(file));
}

}  // namespace

void play_crowds(const LevelFile& file, std::uint64_t seed, const std::string& picture, bool json) {
  const SurveyedLevel surveyed(read_level_or_abbey(file));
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
