#include <algorithm>
#include <chrono>
#include <thread>

#include "service/cli/commands.h"
#include "service/cli/console.h"
#include "service/cli/interrupt.h"
#include "service/cli/json.h"
#include "service/cli/load_report.h"
#include "service/cli/output_file.h"
#include "service/cli/stage.h"
#include "service/client/scratch_world.h"
#include "service/picture/picture.h"
#include "service/sim/prowl.h"
#include "service/sim/surveyed_level.h"

namespace wary {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Prowl::Event::Kind;
using Mood = Prowl::Npc::Mood;

struct DemoOptions {
  LevelFile file;
  ProwlOptions prowl;
  std::string output = "wary-demo.png";
  bool json = false;
};

struct Tally {
  std::vector<double> round_trips_ms;
  std::uint64_t traces = 0;
};

template <typename Test>
std::size_t count(const Prowl& prowl, const Test& test) {
  return std::count_if(prowl.npcs().begin(), prowl.npcs().end(), test);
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

  void hear(const Prowl& prowl, const std::vector<Prowl::Event>& events) {
    for (const Prowl::Event& event : events) {
      if (!best_ || times_told(event) <= times_told(*best_)) best_ = event;
    }
    if (!best_ || prowl.time() < next_line_at_) return;
    const auto in = [&](Mood mood) {
      return count(prowl, [mood](const Prowl::Npc& npc) { return npc.mood == mood; });
    };
    tell("{:5.1f} s  {:<52}{:>7}{:>8}", prowl.time(), sentence(prowl, *best_), in(Mood::kFleeing),
         in(Mood::kHidden));
    ++times_told(*best_);
    best_.reset();
    next_line_at_ = prowl.time() + kSecondsALine;
  }

 private:
  static constexpr double kSecondsALine = 0.55;

  static std::string sentence(const Prowl& prowl, const Prowl::Event& event) {
    const bool flies = prowl.npcs()[event.npc].flies;
    const std::string who = fmt::format("{} {}", flies ? "Flyer" : "Walker", event.npc + 1);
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

  int& times_told(const Prowl::Event& event) { return told_[static_cast<int>(event.kind)]; }

  std::FILE* out_;
  std::optional<Prowl::Event> best_;
  std::array<int, static_cast<int>(Kind::kCalmed) + 1> told_{};
  double next_line_at_ = 0;
};

Tally play(Client& client, const std::string& world, Prowl& prowl, double seconds,
           Narrator& narrator) {
  TickStream stream(client);
  v1::TickResponse response;
  Tally tally;
  const auto start = Clock::now();
  const auto end = start + std::chrono::duration<double>(seconds + 2);
  narrator.tell("{:61}{:>7}{:>8}", "", "running", "hidden");
  do {
    stop_if_interrupted();
    const v1::TickRequest request = prowl.next_request(world);
    std::this_thread::sleep_until(start + std::chrono::duration<double>(prowl.time()));
    const auto sent = Clock::now();
    stream.tick(request, response);
    tally.round_trips_ms.push_back(
        std::chrono::duration<double, std::milli>(Clock::now() - sent).count());
    tally.traces += response.stats().traces();
    narrator.hear(prowl, prowl.take(response));
  } while (tally.round_trips_ms.size() < seconds * Prowl::kHz && Clock::now() < end);
  return tally;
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
       .subtitle = fmt::format("{:g} seconds of {} and a prowler", options.prowl.seconds,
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

void demo(const DemoOptions& options) {
  check_output(options.output, ".png", options.file.path);
  const LevelData level = read_stage(options.file);
  const SurveyedLevel surveyed(level);
  Prowl prowl(surveyed.scene, surveyed.floor, options.prowl);
  const std::size_t flyers = count(prowl, [](const Prowl::Npc& npc) { return npc.flies; });

  Narrator narrator(options.json ? stderr : stdout);
  Tally tally;
  with_server("", std::nullopt, [&](Client& client) {
    const ScratchWorld world(client, "demo", level, prowl.world());
    narrator.tell("Started a Wary server, and sent it {} ({}).", printable(title_of(options.file)),
                  counted(world.triangles(), "triangle"));
    narrator.tell("{} and {} are looking about when a prowler walks in.",
                  counted(prowl.npcs().size() - flyers, "walker"), counted(flyers, "flyer"));
    narrator.tell(
        "This game only says where everyone is. Wary says who sees what, and where to run.\n");
    tally = play(client, world.name(), prowl, options.prowl.seconds, narrator);
  });

  const std::size_t saw = count(prowl, [](const Prowl::Npc& npc) { return npc.ever_saw; });
  const std::size_t hid = count(prowl, [](const Prowl::Npc& npc) { return npc.ever_hid; });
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

}  // namespace

void add_demo(Command parent) {
  Command command = parent.add_command("demo", "Watch a crowd flee a prowler, and get a picture");
  auto& options = command.keep<DemoOptions>();
  command.option("-o,--output", options.output, "The picture to write").takes("OUT.png");
  command.option("--npcs", options.prowl.npcs, {1, 1000}, "How many NPCs, as far as there is room");
  command.option("--seconds", options.prowl.seconds, {0.1, 600}, "How long");
  command.option("--seed", options.prowl.seed, {0, 1e15}, "Picks the route and places the crowd");
  add_json_flag(command, options.json);
  add_level_flags(command, options.file);
  command.run([&options] { demo(options); });
}

}  // namespace wary
