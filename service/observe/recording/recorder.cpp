#include "service/observe/recording/recorder.h"

#include <ctime>
#include <utility>

#include <absl/strings/ascii.h>

#include "service/observe/recording/writer.h"
#include "wary/v1/tick.pb.h"
#include "wary/v1/world.pb.h"

namespace wary {
namespace {

using recording::Writer;

constexpr std::size_t kLongestName = 48;  // Of a world, within a file's.

// Such as "20250131T120000Z-match-9f3a61c27be04d15". Of the world's name only letters and digits
// are kept, so it can neither leave the folder nor trouble a shell.
std::string file_stem(const v1::World& world) {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  gmtime_r(&now, &utc);
  std::string time(32, '\0');
  time.resize(std::strftime(time.data(), time.size(), "%Y%m%dT%H%M%SZ", &utc));
  std::string name = world.name().substr(0, kLongestName);
  for (char& letter : name) letter = absl::ascii_isalnum(letter) || letter == '-' ? letter : '_';
  return time + "-" + name + "-" + world.epoch();
}

const char* word_for(WorldEnd why) {
  if (why == WorldEnd::kDeleted) return "deleted";
  if (why == WorldEnd::kReplaced) return "replaced";
  return why == WorldEnd::kExpired ? "expired" : "server_stopped";
}

class WorldRecorder : public WorldObserver {
 public:
  WorldRecorder(std::shared_ptr<Writer> writer, std::shared_ptr<recording::Output> output)
      : writer_(std::move(writer)), output_(std::move(output)) {}

  void tick_applied(const AppliedTick& tick) override {
    if (output_->ended) return;
    writer_->add_tick(output_, tick.request.SerializeAsString(), tick.reply.SerializeAsString());
  }

  void world_ended(WorldEnd why) override { writer_->end(output_, word_for(why)); }

 private:
  std::shared_ptr<Writer> writer_;
  std::shared_ptr<recording::Output> output_;
};

}  // namespace

Recorder::Recorder(RecorderOptions options) {
  std::error_code error;
  std::filesystem::create_directories(options.folder, error);
  if (!error && access(options.folder.c_str(), R_OK | W_OK | X_OK) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    throw std::runtime_error("cannot record to " + options.folder.string() + ": " +
                             error.message());
  }
  writer_ = Writer::start(std::move(options));
}

Recorder::~Recorder() { writer_->close(); }

std::unique_ptr<WorldObserver> Recorder::world_created(const CreatedWorld& world) {
  auto output = writer_->begin({file_stem(world.world), world.request.name(),
                                recording::write_settings(world.limits), world.request.level(),
                                world.uploaded_level, world.request.SerializeAsString()});
  return output ? std::make_unique<WorldRecorder>(writer_, std::move(output)) : nullptr;
}

}  // namespace wary
