#include "service/observe/recording/replay.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "service/base/log.h"
#include "service/observe/recording/format.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/level_file.h"

namespace wary {
namespace {

constexpr int kRepliesDiffer = 3;  // The exit code.

struct ReplayCommand {
  std::string file;
  ReplayOptions options;
  bool json = false;
};

Replay play_file(const ReplayCommand& command) {
  const auto failure = [&](const std::string& why) {
    return std::runtime_error(command.file + ": " + why);
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(command.file, ignored)) {
    throw failure("is a folder; name one of its recordings");
  }
  std::ifstream in(command.file, std::ios::binary);
  if (!in) throw failure(std::generic_category().message(errno));
  try {
    return replay(in, command.options);
  } catch (const recording::Unreadable& error) {
    throw failure(error.what());
  }
}

void print_json(const Replay& played) {
  Json json{{"world", played.world},
            {"level", played.level},
            {"release", played.release},
            {"ticks", played.ticks},
            {"cut_short", !played.end}};
  if (played.end) json["end"] = *played.end;
  json["same"] = !played.difference;
  if (const auto& found = played.difference) {
    json["difference"] = {{"tick", found->tick},          {"sequence", found->sequence},
                          {"time", found->time},          {"field", found->what.field},
                          {"recorded", found->what.left}, {"replayed", found->what.right}};
  }
  json["differing_ticks"] = played.differing_ticks;
  if (const auto& refusal = played.refusal) {
    json["refusal"] = {{"tick", refusal->tick}, {"status", refusal->what.right}};
  }
  print_object(json);
}

void print_text(const Replay& played) {
  if (!played.world.empty()) {
    print_row("World", printable(played.world + ", on level " + played.level));
    print_row("Made by", printable("Wary " + played.release));
  }
  print_row("Ticks", grouped(played.ticks));
  print_row("End", played.end ? printable(*played.end) : "cut short; played up to the cut");
  const auto& found = played.difference;
  if (!found) {
    return print_row("Replies", played.ticks == 0 ? "none to compare" : "all the same");
  }
  print_row("Replies", found->tick == 0
                           ? "differ before the first tick"
                           : fmt::format("first differ at tick {} (sequence {}, time {})",
                                         found->tick, found->sequence, found->time));
  print_row("Field", printable(found->what.field));
  print_row("Recorded", printable(found->what.left));
  print_row("Replayed", printable(found->what.right));
  if (const auto& refusal = played.refusal) {
    return print_row("Stopped",
                     fmt::format("at tick {}: {}", refusal->tick, printable(refusal->what.right)));
  }
  print_row("Played", fmt::format("every tick, and {} of the replies differed",
                                  grouped(played.differing_ticks)));
  print_row("",
            "Another release or build, or another kind of CPU, may rightly answer differently.");
}

void run(const ReplayCommand& command) {
  log::set_level("warn");
  const Replay played = play_file(command);
  (command.json ? print_json : print_text)(played);
  if (played.difference) std::exit(kRepliesDiffer);
}

}  // namespace

void add_replay(Command parent) {
  Command command = parent.add_command(
      "replay", "Play a recorded world again, and report the first reply that differs");
  auto& options = command.keep<ReplayCommand>();
  command.option("FILE", options.file, "A recording, from `wary serve --record`").required();
  add_json_flag(command, options.json);
  command.option("--threads", options.options.threads, {0, 1024}, "0: one for each core");
  command.flag("--plain", options.options.plain, "Take no shortcuts; the replies are the same");
  command.run([&options] { run(options); });
}

}  // namespace wary
