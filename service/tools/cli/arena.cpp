#include "service/tools/games/arena.h"

#include <algorithm>

#include "service/tools/cli/command.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/crowd_arena.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/level_file.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

struct Contender {
  const char* name;
  Planner planner;
  Color color;
};

const std::array<Contender, 3> kContenders{{{"straight", Planner::kStraight, palette::kGrey},
                                            {"sample", Planner::kSample, palette::kPurple},
                                            {"escape", Planner::kEscape, palette::kBlue}}};

struct Options {
  LevelFile file;
  ArenaOptions arena;
  std::string hunters = "follower";
  std::string planner;  // Empty: all of them.
  std::string picture;
  std::size_t drawn = 12;
  bool crowds = false;
  bool json = false;
};

struct Result {
  Contender contender;
  Score score;
};

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

void print_table(const std::vector<Result>& results) {
  constexpr const char* kRow = "{:<10}{:>8}{:>10}{:>10}{:>8}{:>12}{:>10}\n";
  fmt::print(kRow, "Planner", "Caught", "Survived", "Exposed", "Stuck", "Violations", "Cornered");
  for (const auto& [contender, score] : results) {
    fmt::print(kRow, contender.name, percent(score.caught),
               fmt::format("{:.1f} s", score.survived_seconds),
               fmt::format("{:.2f} s", score.exposed_seconds), percent(score.stuck),
               score.violations, percent(score.cornered));
  }
}

void print_json(const Options& options, const std::vector<Result>& results) {
  Json json{{"starts", options.arena.starts},
            {"seed", options.arena.seed},
            {"flyers", options.arena.flyers},
            {"hunters", options.hunters},
            {"hunter_pace", std::round(1e6 * options.arena.pace) / 1e6}};
  for (const auto& [contender, score] : results) {
    json[contender.name] = {{"caught", score.caught},
                            {"exposed_seconds", score.exposed_seconds},
                            {"stuck", score.stuck},
                            {"violations", score.violations},
                            {"cornered", score.cornered},
                            {"gave_up", score.gave_up},
                            {"fallback", score.fallback},
                            {"hunter_stalled", score.hunter_stalled},
                            {"survived_seconds", score.survived_seconds}};
  }
  print_object(json);
}

void draw(const Options& options, const Scene& scene, const Floor& floor,
          const std::vector<Result>& results) {
  const std::size_t runs = std::min(options.drawn, options.arena.starts);
  const std::string level =
      options.file.paths.empty() ? "The built-in level" : title_of(options.file);
  Picture picture(scene, floor,
                  {.title = printable(level),
                   .subtitle = fmt::format("The first {} from a hunter, for up to {} s",
                                           counted(runs, "run"), ArenaRun::kHuntSeconds)});
  // Escape's runs are the longest, so they go underneath.
  for (std::size_t left = results.size(); left > 0; --left) {
    const Result& result = results[left - 1];
    for (const ArenaRun& hunt : std::span(result.score.hunts).first(runs)) {
      picture.line(hunt.npc_trail, result.contender.color, 2.5F);
    }
  }
  for (const auto& [contender, score] : results) {
    picture.key(fmt::format("{}: {} caught", contender.name, percent(score.caught)),
                contender.color);
    for (const ArenaRun& hunt : std::span(score.hunts).first(runs)) {
      picture.dot(hunt.npc_trail.front(), palette::kGreen);
      if (hunt.caught) picture.dot(hunt.npc_trail.back(), palette::kRed, 15);
      picture.dot(hunt.npc_trail.back(), contender.color, 7);
    }
  }
  picture.key("start", palette::kGreen);
  picture.key("caught here", palette::kRed);
  picture.save(options.picture);
  say("Drew {}", printable(options.picture));
}

void run(const Options& options) {
  if (!options.picture.empty()) check_output(options.picture, ".png", options.file.paths);
  if (options.crowds) {
    const ArenaOptions usual;
    if (options.arena.flyers || options.arena.starts != usual.starts || !options.planner.empty() ||
        options.drawn != Options().drawn || options.hunters != Options().hunters ||
        options.arena.pace != usual.pace) {
      throw UsageError(
          "--crowds cannot go with --starts, --flyers, --hunters, --hunter-pace, --planner or "
          "--picture-runs");
    }
    return play_crowds(options.file, options.arena.seed, options.picture, options.json);
  }
  const auto level = std::make_shared<const Level>(read_arena_level(options.file));
  const Scene scene(level);
  const Floor floor(scene);
  ArenaOptions rules = options.arena;
  rules.hunters = options.hunters == "pair"          ? Hunters::kPair
                  : options.hunters == "interceptor" ? Hunters::kInterceptor
                                                     : Hunters::kFollower;
  const Arena arena(level, floor, rules);

  std::vector<Result> results;
  {
    ProgressLine progress;
    for (const Contender& contender : kContenders) {
      if (!options.planner.empty() && options.planner != contender.name) continue;
      progress.show(fmt::format("Playing {} with {}", counted(options.arena.starts, "start"),
                                contender.name));
      results.push_back({contender, arena.play(contender.planner)});
    }
  }
  if (!options.picture.empty()) draw(options, scene, floor, results);
  options.json ? print_json(options, results) : print_table(results);
}

}  // namespace

void add_arena(Command parent) {
  Command arena = parent.add_command("arena", "Score the flee planners on a level, or crowds");
  auto& options = arena.keep<Options>();
  arena.flag("--crowds", options.crowds,
             "Play crowds at doors, in a corridor, across a circle and on the level");
  arena.option("--starts", options.arena.starts, {1, 10'000}, "How many starts each planner plays");
  arena.option("--seed", options.arena.seed, {0, 1e15},
               "Decides the starts and the planners' dice");
  arena.flag("--flyers", options.arena.flyers, "The NPC and its hunters fly");
  arena.choice(
      "--hunters", options.hunters, {"follower", "interceptor", "pair"},
      "One who makes for the NPC, one who heads it off, or one of each from different sides");
  arena.option("--hunter-pace", options.arena.pace, {0.1, 2}, "Their speed over the NPC's");
  arena.choice("--planner", options.planner, {"straight", "sample", "escape"},
               "Play this one alone");
  arena
      .option("--picture", options.picture,
              "Draw the first runs from the hunter, or the crowds' trails")
      .takes("OUT.png");
  arena.option("--picture-runs", options.drawn, {1, 10'000}, "How many the picture shows");
  add_json_flag(arena, options.json);
  add_level_flags(arena, options.file);
  arena.run([&options] { run(options); });
}

}  // namespace wary
