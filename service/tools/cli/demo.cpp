#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <optional>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include "service/base/timers.h"
#include "service/observe/floor/floor.h"
#include "service/server.h"
#include "service/tools/cli/command.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/environment.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/level_file.h"
#include "service/tools/client/client.h"
#include "service/tools/games/demo_game.h"
#include "service/tools/games/tick_tally.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

using Mood = DemoGame::Npc::Mood;

template <typename Test>
std::size_t count_npcs(const DemoGame& game, const Test& test) {
  return std::count_if(game.npcs().begin(), game.npcs().end(), test);
}

// Tells the story at a pace that can be read, preferring the kind of event it has told least.
class Narrator {
 public:
  explicit Narrator(std::FILE* out) : out_(out) {}

  template <typename... Args>
  void tell(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print(out_, "{}\n", fmt::format(format, std::forward<Args>(args)...));
    std::fflush(out_);
  }

  void hear(const DemoGame& game, const std::vector<DemoGame::Event>& events) {
    for (const DemoGame::Event& event : events) {
      if (!best_ || times_told(event) <= times_told(*best_)) best_ = event;
    }
    if (!best_ || game.time() < next_line_at_) return;
    const auto in = [&](Mood mood) {
      return count_npcs(game, [mood](const DemoGame::Npc& npc) { return npc.mood == mood; });
    };
    tell("{:5.1f} s  {:<52}{:>7}{:>8}", game.time(), sentence(game, *best_), in(Mood::kFleeing),
         in(Mood::kHidden));
    ++times_told(*best_);
    best_.reset();
    next_line_at_ = game.time() + kSecondsALine;
  }

 private:
  using Kind = DemoGame::Event::Kind;

  static constexpr double kSecondsALine = 0.55;

  static std::string sentence(const DemoGame& game, const DemoGame::Event& event) {
    const bool flies = game.npcs()[event.npc].flies;
    const std::string who = fmt::format("{} {}", flies ? "Flyer" : "Walker", event.npc);
    switch (event.kind) {
      case Kind::kSaw:
        return fmt::format("{} spots the prowler {:.0f} m away, and {}", who, event.distance,
                           flies ? "takes off" : "bolts");
      case Kind::kRanForCover:
        return who + (flies ? " swoops toward cover" : " makes for a corner");
      case Kind::kHid:
        return fmt::format("{} is out of sight, {:.0f} m from the prowler", who, event.distance);
      case Kind::kCornered:
        return who + " is cornered, and would have to fight";
      case Kind::kCalmed:
        break;
    }
    return who + " has lost track of it, and calms down";
  }

  int& times_told(const DemoGame::Event& event) { return told_[static_cast<int>(event.kind)]; }

  std::FILE* out_;
  std::optional<DemoGame::Event> best_;
  std::array<int, static_cast<int>(Kind::kCalmed) + 1> told_{};
  double next_line_at_ = 0;
};

struct DemoOptions {
  LevelFile file;
  DemoGameOptions game;
  std::optional<double> seconds;
  std::string output = "wary-demo.png";
  bool json = false;
};

struct Tally {
  std::vector<double> round_trips_ms;
  std::uint64_t traces = 0;
};

// Where the page last dragged the prowler: from the server's threads to the game's.
class LastDrag {
 public:
  void put(Vec3 place) {
    const std::lock_guard guard(mutex_);
    place_ = place;
  }
  std::optional<Vec3> take() {
    const std::lock_guard guard(mutex_);
    return std::exchange(place_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::optional<Vec3> place_;
};

class GameLoop {
 public:
  GameLoop(Client& client, std::string world, const SurveyedLevel& surveyed, DemoGame& game,
           LastDrag& drag)
      : stream_(client), world_(std::move(world)), surveyed_(surveyed), game_(game), drag_(drag) {}

  // Counts into `tally` as it goes, since it may be interrupted.
  void tell_story(double seconds, Narrator& narrator, Tally& tally) {
    const auto end = Clock::now() + std::chrono::duration<double>(seconds + 2);
    narrator.tell("{:61}{:>7}{:>8}", "", "running", "hidden");
    do {
      tally.round_trips_ms.push_back(tick());
      tally.traces += response_.stats().traces();
      narrator.hear(game_, game_.take(response_));
      stop_if_interrupted();
    } while (tally.round_trips_ms.size() < seconds * DemoGame::kHz && Clock::now() < end);
  }

  [[noreturn]] void linger() {
    game_.linger();
    for (;;) {
      due_ = std::max(due_, Clock::now());  // Lost time is not made up.
      tick();
      game_.take(response_);
      stop_if_interrupted();
    }
  }

 private:
  // Waits until it is due. Returns the round trip's milliseconds.
  double tick() {
    std::this_thread::sleep_until(due_);
    due_ += duration_of(1 / DemoGame::kHz);
    if (const std::optional<Vec3> place = drag_.take()) {
      game_.drag_prowler(surveyed_.scene, surveyed_.floor, *place);
    }
    const v1::TickRequest request = game_.next_request(world_);
    const auto sent = Clock::now();
    stream_.tick(request, response_);
    return std::chrono::duration<double, std::milli>(Clock::now() - sent).count();
  }

  TickStream stream_;
  const std::string world_;
  const SurveyedLevel& surveyed_;
  DemoGame& game_;
  LastDrag& drag_;
  v1::TickResponse response_;
  Clock::time_point due_ = Clock::now();
};

// Returns whether Ctrl-C ended `play`. Other signals still interrupt.
template <typename Play>
bool ended_by_ctrl_c(const Play& play) {
  try {
    play();
    return false;
  } catch (const Interrupted& interrupted) {
    if (interrupted.signal != SIGINT) throw;
    return true;
  }
}

// All of a small level; of a large one, where things happened.
std::optional<Box> window_on(const DemoGame& game, const Floor& floor) {
  Box action;
  for (const Vec3 point : game.prowler_trail()) action.add(point);
  for (const DemoGame::Npc& npc : game.npcs()) {
    for (const Vec3 point : npc.trail) action.add(point);
  }
  const Vec3 size = floor.bounds().size();
  if (std::max(size.x, size.z) < 80) return std::nullopt;
  return action.grown(Vec3{5});
}

void draw(const SurveyedLevel& surveyed, const DemoGame& game, const DemoOptions& options) {
  // Storeys well above everyone would hide the action.
  Box walked;
  for (const Vec3 point : game.prowler_trail()) walked.add(point);
  for (const DemoGame::Npc& npc : game.npcs()) {
    if (!npc.flies) walked.add(npc.stance.feet);
  }
  Picture picture(
      surveyed.scene, surveyed.floor,
      {.title = options.file.paths.empty() ? "The abbey" : printable(title_of(options.file)),
       .subtitle =
           fmt::format("{:g} seconds of {} and a prowler", std::round(10 * game.time()) / 10,
                       counted(game.npcs().size(), "NPC")),
       .window = window_on(game, surveyed.floor),
       .below = walked.max.y + 4,
       .size = 1400});
  const auto color_of = [](const DemoGame::Npc& npc) {
    if (!npc.ever_saw) return palette::kGrey;
    return npc.flies ? palette::kPurple : palette::kBlue;
  };
  for (const DemoGame::Npc& npc : game.npcs()) {
    picture.line(npc.trail, faded(color_of(npc), 0.7F), 2.2F);
    picture.dot(npc.trail.front(), color_of(npc), 4);
  }
  picture.line(game.prowler_trail(), palette::kRed, 4.5F);
  for (const DemoGame::Npc& npc : game.npcs()) {
    picture.dot(npc.stance.feet, npc.mood == Mood::kHidden ? palette::kGreen : color_of(npc), 12);
  }
  picture.dot(game.prowler_trail().front(), palette::kRed, 7);
  picture.dot(game.prowler_trail().back(), palette::kRed, 17);
  picture.label(game.prowler_trail().back(), "prowler");
  picture.key("walker", palette::kBlue);
  picture.key("flyer", palette::kPurple);
  picture.key("never saw it", palette::kGrey);
  picture.key("in hiding", palette::kGreen);
  picture.save(options.output);
}

void report(const SurveyedLevel& surveyed, const DemoGame& game, const Tally& tally,
            const DemoOptions& options, Narrator& narrator) {
  const std::size_t saw = count_npcs(game, [](const DemoGame::Npc& npc) { return npc.ever_saw; });
  const std::size_t hid = count_npcs(game, [](const DemoGame::Npc& npc) { return npc.ever_hid; });
  const double median_ms = percentile(tally.round_trips_ms, 50);
  narrator.tell("\n{} of {} saw the prowler and fled, and {} of them found somewhere to hide.", saw,
                game.npcs().size(), hid);
  narrator.tell("That took {} in {}; a typical round trip was {:.2f} ms.",
                counted(tally.traces, "trace"), counted(tally.round_trips_ms.size(), "tick"),
                median_ms);
  draw(surveyed, game, options);
  const std::string picture = std::filesystem::absolute(options.output);
  narrator.tell("Their paths are drawn in {}", printable(picture));
  if (!options.json) {
    return narrator.tell(
        "\nNext: `wary demo FILE` on a level of yours, or `wary load --npcs 10000`.");
  }
  print_object({{"npcs", game.npcs().size()},
                {"fled", saw},
                {"hid", hid},
                {"ticks", tally.round_trips_ms.size()},
                {"traces", tally.traces},
                {"p50_ms", median_ms},
                {"output", picture}});
}

// On free loopback ports. Of the user's settings for a server of their own, WARY_MAX_* and
// WARY_THREADS carry over.
ServerOptions private_server_options() {
  const auto read = []<class Number>(const LimitInfo& setting, Number& value) {
    const std::string name = variable_for(setting.name);
    const std::string text = environment_variable(name.c_str());
    if (text.empty()) return;
    value = static_cast<Number>(
        parse_number(name, text, {setting.least, setting.most}, std::is_integral_v<Number>));
  };
  ServerOptions options{.listen = {"127.0.0.1:0"}, .http = "127.0.0.1:0"};
  read({"threads", 1, 1024}, options.threads);
  for_each_limit(options.limits, read);
  return options;
}

void demo(DemoOptions& options) {
  const bool endless =
      !options.seconds && !options.json && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  options.game.seconds = options.seconds.value_or(options.game.seconds);
  check_output(options.output, ".png", options.file.paths);
  const LevelData level = read_level_or_abbey(options.file);
  const SurveyedLevel surveyed(level);
  DemoGame game(surveyed.scene, surveyed.floor, options.game);
  const std::size_t flyers = count_npcs(game, [](const DemoGame::Npc& npc) { return npc.flies; });

  LastDrag drag;
  ServerOptions server_options = private_server_options();
  server_options.draggable = {DemoGame::kProwlerId, [&drag](Vec3 place) { drag.put(place); }};
  Server server(server_options);
  server.start();
  defer_interrupts();
  Client client(server.address());
  const ScratchWorld world(client, "demo", level, game.world());
  const std::string inspector = "http://" + server.http_address() + "/inspector/";

  Narrator narrator(options.json ? stderr : stdout);
  narrator.tell("Started a Wary server, and sent it {} ({}).", printable(title_of(options.file)),
                counted(world.triangles(), "triangle"));
  narrator.tell("{} and {} are looking about when a prowler walks in.",
                counted(game.npcs().size() - flyers, "walker"), counted(flyers, "flyer"));
  narrator.tell(
      "This game only says where everyone is. Wary says who sees what, and where to run.");
  narrator.tell("\nWatch in 3D, and drag the prowler: {}\n", inspector);

  GameLoop loop(client, world.name(), surveyed, game, drag);
  Tally tally;
  const auto story = [&] { loop.tell_story(options.game.seconds, narrator, tally); };
  if (!endless) story();
  const bool goes_on = endless && !ended_by_ctrl_c(story);
  report(surveyed, game, tally, options, narrator);
  if (!goes_on) return;
  narrator.tell("The game goes on at {} until Ctrl-C.", inspector);
  ended_by_ctrl_c([&] { loop.linger(); });
}

}  // namespace

void add_demo(Command parent) {
  Command command = parent.add_command("demo", "Watch a crowd flee a prowler that you can drag");
  auto& options = command.keep<DemoOptions>();
  command.option("-o,--output", options.output, "The picture to write").takes("OUT.png");
  command.option("--npcs", options.game.npcs, {1, 1000}, "How many NPCs, as far as there is room");
  command.option("--seconds", options.seconds, {0.1, 600},
                 "How long (default: until Ctrl-C at a terminal, else 10)");
  command.option("--seed", options.game.seed, {0, 1e15}, "Picks the route and places the crowd");
  add_json_flag(command, options.json);
  add_level_flags(command, options.file);
  command.run([&options] { demo(options); });
}

}  // namespace wary
