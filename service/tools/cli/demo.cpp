#include <algorithm>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

#include <unistd.h>

#include "service/server.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/demo_narrator.h"
#include "service/tools/cli/interrupt.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/load_report.h"
#include "service/tools/cli/output_file.h"
#include "service/tools/cli/stage.h"
#include "service/tools/client/scratch_world.h"
#include "service/tools/games/prowl.h"
#include "service/tools/games/surveyed_level.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

using Clock = std::chrono::steady_clock;
using Mood = Prowl::Npc::Mood;

struct DemoOptions {
  LevelFile file;
  ProwlOptions prowl;
  std::optional<double> seconds;
  std::string output = "wary-demo.png";
  bool json = false;
};

struct Tally {
  std::vector<double> round_trips_ms;
  std::uint64_t traces = 0;
};

// Where the page last dragged the prowler: from the server's threads to the game's.
class Hand {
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

// The game's loop.
class Game {
 public:
  Game(Client& client, std::string world, const SurveyedLevel& surveyed, Prowl& prowl, Hand& hand)
      : stream_(client),
        world_(std::move(world)),
        surveyed_(surveyed),
        prowl_(prowl),
        hand_(hand) {}

  // Counts into `tally` as it goes, since it may be interrupted.
  void tell_story(double seconds, Narrator& narrator, Tally& tally) {
    const auto end = Clock::now() + std::chrono::duration<double>(seconds + 2);
    narrator.tell("{:61}{:>7}{:>8}", "", "running", "hidden");
    do {
      tally.round_trips_ms.push_back(tick());
      tally.traces += response_.stats().traces();
      narrator.hear(prowl_, prowl_.take(response_));
      stop_if_interrupted();
    } while (tally.round_trips_ms.size() < seconds * Prowl::kHz && Clock::now() < end);
  }

  [[noreturn]] void linger() {
    prowl_.linger();
    for (;;) {
      due_ = std::max(due_, Clock::now());  // Lost time is not made up.
      tick();
      prowl_.take(response_);
      stop_if_interrupted();
    }
  }

 private:
  // Waits until it is due. Returns the round trip's milliseconds.
  double tick() {
    std::this_thread::sleep_until(due_);
    due_ += std::chrono::round<Clock::duration>(std::chrono::duration<double>(1 / Prowl::kHz));
    if (const std::optional<Vec3> place = hand_.take()) {
      prowl_.drag_prowler(surveyed_.scene, surveyed_.floor, *place);
    }
    const v1::TickRequest request = prowl_.next_request(world_);
    const auto sent = Clock::now();
    stream_.tick(request, response_);
    return std::chrono::duration<double, std::milli>(Clock::now() - sent).count();
  }

  TickStream stream_;
  const std::string world_;
  const SurveyedLevel& surveyed_;
  Prowl& prowl_;
  Hand& hand_;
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
std::optional<Box> window_on(const Prowl& prowl, const Floor& floor) {
  Box action;
  for (const Vec3 point : prowl.prowler_trail()) action.add(point);
  for (const Prowl::Npc& npc : prowl.npcs()) {
    for (const Vec3 point : npc.trail) action.add(point);
  }
  const Vec3 size = floor.bounds().size();
  if (std::max(size.x, size.z) < 80) return std::nullopt;
  return action.grown(Vec3{5});
}

void draw(const SurveyedLevel& surveyed, const Prowl& prowl, const DemoOptions& options) {
  // Storeys well above everyone would hide the action.
  Box walked;
  for (const Vec3 point : prowl.prowler_trail()) walked.add(point);
  for (const Prowl::Npc& npc : prowl.npcs()) {
    if (!npc.flies) walked.add(npc.stance.feet);
  }
  Picture picture(
      surveyed.scene, surveyed.floor,
      {.title = options.file.path.empty() ? "The abbey" : printable(title_of(options.file)),
       .subtitle =
           fmt::format("{:g} seconds of {} and a prowler", std::round(10 * prowl.time()) / 10,
                       counted(prowl.npcs().size(), "NPC")),
       .window = window_on(prowl, surveyed.floor),
       .below = walked.max.y + 4,
       .size = 1400});
  const auto color_of = [](const Prowl::Npc& npc) {
    if (!npc.ever_saw) return palette::kGrey;
    return npc.flies ? palette::kPurple : palette::kBlue;
  };
  for (const Prowl::Npc& npc : prowl.npcs()) {
    picture.line(npc.trail, faded(color_of(npc), 0.7F), 2.2F);
    picture.dot(npc.trail.front(), color_of(npc), 4);
  }
  picture.line(prowl.prowler_trail(), palette::kRed, 4.5F);
  for (const Prowl::Npc& npc : prowl.npcs()) {
    picture.dot(npc.stance.feet, npc.mood == Mood::kHidden ? palette::kGreen : color_of(npc), 12);
  }
  picture.dot(prowl.prowler_trail().front(), palette::kRed, 7);
  picture.dot(prowl.prowler_trail().back(), palette::kRed, 17);
  picture.label(prowl.prowler_trail().back(), "prowler");
  picture.key("walker", palette::kBlue);
  picture.key("flyer", palette::kPurple);
  picture.key("never saw it", palette::kGrey);
  picture.key("in hiding", palette::kGreen);
  picture.save(options.output);
}

void report(const SurveyedLevel& surveyed, const Prowl& prowl, const Tally& tally,
            const DemoOptions& options, Narrator& narrator) {
  const std::size_t saw = count_npcs(prowl, [](const Prowl::Npc& npc) { return npc.ever_saw; });
  const std::size_t hid = count_npcs(prowl, [](const Prowl::Npc& npc) { return npc.ever_hid; });
  const double median_ms = percentile(tally.round_trips_ms, 50);
  narrator.tell("\n{} of {} saw the prowler and fled, and {} of them found somewhere to hide.", saw,
                prowl.npcs().size(), hid);
  narrator.tell("That took {} in {}; a typical round trip was {:.2f} ms.",
                counted(tally.traces, "trace"), counted(tally.round_trips_ms.size(), "tick"),
                median_ms);
  draw(surveyed, prowl, options);
  const std::string picture = std::filesystem::absolute(options.output);
  narrator.tell("Their paths are drawn in {}", printable(picture));
  if (!options.json) {
    return narrator.tell(
        "\nNext: `wary demo FILE` on a level of yours, or `wary load --npcs 10000`.");
  }
  Json()
      .set("npcs", prowl.npcs().size())
      .set("fled", saw)
      .set("hid", hid)
      .set("ticks", tally.round_trips_ms.size())
      .set("traces", tally.traces)
      .set("p50_ms", median_ms)
      .set("output", picture)
      .print();
}

void demo(DemoOptions& options) {
  const bool endless =
      !options.seconds && !options.json && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  options.prowl.seconds = options.seconds.value_or(options.prowl.seconds);
  check_output(options.output, ".png", options.file.path);
  const LevelData level = read_stage(options.file);
  const SurveyedLevel surveyed(level);
  Prowl prowl(surveyed.scene, surveyed.floor, options.prowl);
  const std::size_t flyers = count_npcs(prowl, [](const Prowl::Npc& npc) { return npc.flies; });

  Hand hand;
  ServerOptions server_options = private_server_options();
  server_options.puppet = {Prowl::kProwlerId, [&hand](Vec3 place) { hand.put(place); }};
  Server server(server_options);
  server.start();
  defer_interrupts();
  Client client(server.address());
  const ScratchWorld world(client, "demo", level, prowl.world());
  const std::string inspector = "http://" + server.http_address() + "/inspector/";

  Narrator narrator(options.json ? stderr : stdout);
  narrator.tell("Started a Wary server, and sent it {} ({}).", printable(title_of(options.file)),
                counted(world.triangles(), "triangle"));
  narrator.tell("{} and {} are looking about when a prowler walks in.",
                counted(prowl.npcs().size() - flyers, "walker"), counted(flyers, "flyer"));
  narrator.tell(
      "This game only says where everyone is. Wary says who sees what, and where to run.");
  narrator.tell("\nWatch in 3D, and drag the prowler: {}\n", inspector);

  Game game(client, world.name(), surveyed, prowl, hand);
  Tally tally;
  const auto story = [&] { game.tell_story(options.prowl.seconds, narrator, tally); };
  if (!endless) story();
  const bool goes_on = endless && !ended_by_ctrl_c(story);
  report(surveyed, prowl, tally, options, narrator);
  if (!goes_on) return;
  narrator.tell("The game goes on at {} until Ctrl-C.", inspector);
  ended_by_ctrl_c([&] { game.linger(); });
}

}  // namespace

void add_demo(Command parent) {
  Command command = parent.add_command("demo", "Watch a crowd flee a prowler that you can drag");
  auto& options = command.keep<DemoOptions>();
  command.option("-o,--output", options.output, "The picture to write").takes("OUT.png");
  command.option("--npcs", options.prowl.npcs, {1, 1000}, "How many NPCs, as far as there is room");
  command.option("--seconds", options.seconds, {0.1, 600},
                 "How long (default: until Ctrl-C at a terminal, else 10)");
  command.option("--seed", options.prowl.seed, {0, 1e15}, "Picks the route and places the crowd");
  add_json_flag(command, options.json);
  add_level_flags(command, options.file);
  command.run([&options] { demo(options); });
}

}  // namespace wary
