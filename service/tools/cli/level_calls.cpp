#include <algorithm>

#include "geometry/inspection.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/environment.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/level_file.h"
#include "service/tools/client/client.h"
#include "service/wire/level_chunks.h"

namespace wary {
namespace {

struct CallOptions {
  Dial dial{kDefaultServerAddress};
  std::string name;
  LevelFile file;
  bool json = false;
};

std::vector<std::string> warnings_of(const v1::Level& level) {
  return {level.warnings().begin(), level.warnings().end()};
}

Json as_json(const v1::Level& level) {
  const Box bounds =
      level.has_min() ? Box{wire::to_vec(level.min()), wire::to_vec(level.max())} : Box{};
  return {{"name", level.name()},
          {"digest", level.digest()},
          {"triangles", level.triangles()},
          {"min", corner_of(bounds, &Box::min)},
          {"max", corner_of(bounds, &Box::max)},
          {"frame", json_of(wire::read_frame(level.frame()))},
          {"meshes", level.meshes()},
          {"terrains", level.terrains()},
          {"parts", level.parts()},
          {"links", level.links()},
          {"volumes", level.volumes()},
          {"warnings", warnings_of(level)}};
}

void upload(const CallOptions& options) {
  const ImportedLevel imported = read_required_level(options.file);
  // The server inspects it too, but says nothing of a level that it refuses.
  std::vector<std::string> warnings = inspect(imported.level, measure(imported.level)).warnings;
  warnings.insert(warnings.begin(), imported.warnings.begin(), imported.warnings.end());
  say_warnings(warnings);
  Client client(options.dial);
  v1::Level level;
  {
    ProgressLine progress;
    int tenths_shown = -1;
    level = client.upload_level(options.name, imported.level, [&](double share) {
      const int tenths = static_cast<int>(share * 10);
      if (std::exchange(tenths_shown, tenths) == tenths) return;
      progress.show(
          fmt::format("Uploading: {:.0f}%{}", share * 100, share < 1 ? "" : ", building"));
    });
  }
  for (const std::string& warning : level.warnings()) {
    if (std::find(warnings.begin(), warnings.end(), warning) != warnings.end()) continue;
    say_warnings({warning});
    warnings.push_back(warning);
  }
  level.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  if (options.json) return print_object(as_json(level));
  fmt::print("Level \"{}\" is on {}: {}, {}{}{}\n", printable(level.name()),
             printable(options.dial.address), counted(level.triangles(), "triangle"),
             counted(level.parts(), "part"),
             level.links() > 0 ? ", " + counted(level.links(), "link") : "",
             level.volumes() > 0 ? ", " + counted(level.volumes(), "volume") : "");
}

void list(const CallOptions& options) {
  const v1::ListLevelsResponse response = Client(options.dial).list_levels();
  if (options.json) {
    std::vector<Json> levels;
    for (const v1::Level& level : response.levels()) levels.push_back(as_json(level));
    return print_object({{"levels", levels}});
  }
  if (response.levels().empty()) return say("{} holds no levels", printable(options.dial.address));
  constexpr const char* kRow = "{:<24}  {:>10}  {:>6}  {:.12}\n";
  fmt::print(kRow, "NAME", "TRIANGLES", "PARTS", "DIGEST");
  for (const v1::Level& level : response.levels()) {
    fmt::print(kRow, printable(level.name()), grouped(level.triangles()), grouped(level.parts()),
               printable(level.digest()));
  }
}

void delete_level(const CallOptions& options) {
  Client(options.dial).delete_level(options.name);
  if (options.json) return print_object({{"deleted", options.name}});
  fmt::print("Deleted level \"{}\"\n", printable(options.name));
}

CallOptions& add_call(Command& command, void (*call)(const CallOptions&)) {
  auto& options = command.keep<CallOptions>();
  command.option("--to", options.dial.address, "The server: HOST:PORT or unix:PATH").takes("ADDR");
  add_dial_flags(command, options.dial);
  add_json_flag(command, options.json);
  command.run([&options, call] { call(options); });
  return options;
}

}  // namespace

void add_level_calls(Command parent) {
  Command uploader = parent.add_command("upload", "Send a level file to a server");
  CallOptions& options = add_call(uploader, upload);
  uploader.option("--name", options.name, "What worlds will call it").takes("NAME").required();
  add_level_flags(uploader, options.file).required();

  Command lister = parent.add_command("list", "List a server's levels");
  add_call(lister, list);

  Command deleter = parent.add_command("delete", "Delete a level that no world uses from a server");
  deleter.option("--name,NAME", add_call(deleter, delete_level).name, "As uploaded")
      .takes("")
      .required();
}

}  // namespace wary
