#include "service/observe/recording/replay.h"

#include "service/base/refusal.h"
#include "service/host/calls.h"
#include "service/host/registry.h"
#include "service/observe/recording/format.h"
#include "service/observe/recording/migration.h"

namespace wary {
namespace {

using recording::Kind;

class Player {
 public:
  Player(std::istream& in, const ReplayOptions& options) : reader_(in), options_(options) {}

  Replay play() {
    while (const std::optional<recording::Record> record = reader_.next()) {
      if (!may_follow(record->kind)) reader_.damaged("a record is out of place");
      last_ = record->kind;
      take(*record);
    }
    return result_;
  }

  const Replay& so_far() const { return result_; }

 private:
  bool may_follow(Kind next) const {
    if (last_ == Kind::kRequest) return next == Kind::kReply;
    if (last_ == Kind::kEnd) return false;
    if (next == Kind::kEnd) return true;
    if (!last_) return next == Kind::kSettings;
    if (last_ == Kind::kSettings) return next == Kind::kLevelChunk;
    if (last_ == Kind::kLevelChunk) return next == Kind::kLevelChunk || next == Kind::kWorld;
    return next == Kind::kRequest;
  }

  void take(const recording::Record& record) {
    switch (record.kind) {
      case Kind::kSettings:
        return start(recording::read_settings(record.payload));
      case Kind::kLevelChunk:
        return upload(parse<v1::LevelChunk>(record));
      case Kind::kWorld:
        return create(parse_request<v1::CreateWorldRequest>(record));
      case Kind::kRequest:
        request_ = parse_request<v1::TickRequest>(record);
        return;
      case Kind::kReply:
        return tick(parse<v1::TickResponse>(record));
      case Kind::kEnd:
        result_.end = record.payload;
    }
  }

  template <class Message>
  Message parse(const recording::Record& record) const {
    Message message;
    if (!message.ParseFromString(record.payload)) {
      reader_.damaged("a record is not a " + message.GetTypeName());
    }
    return message;
  }

  template <class Request>
  Request parse_request(const recording::Record& record) const {
    auto request = parse<Request>(record);
    recording::migrate(request, reader_.version());
    return request;
  }

  void start(recording::Settings settings) {
    result_.release = settings.release;
    // These go by the wall clock, and a slow machine or a debugger must not trip them.
    settings.limits.max_idle_seconds = 0;
    settings.limits.max_navmesh_seconds = kInfinity;
    registry_.emplace(
        RegistryOptions{.limits = settings.limits,
                        .threads = options_.threads,
                        .plain = options_.plain,
                        .built_in_profile = recording::built_in_profile(reader_.version())});
    upload_.emplace(*registry_);
  }

  void upload(const v1::LevelChunk& chunk) {
    if (result_.level.empty()) result_.level = chunk.name();
    attempt([&] { upload_->add(chunk); });
  }

  void create(const v1::CreateWorldRequest& request) {
    result_.world = request.name();
    attempt([&] {
      upload_->finish();
      upload_.reset();
      epoch_ = registry_->create_world(request).epoch();
    });
  }

  void tick(const v1::TickResponse& recorded) {
    ++result_.ticks;
    if (!request_.epoch().empty()) request_.set_epoch(epoch_);
    attempt([&] {
      // As bytes, like the first time: a request's own memory decides which rows a full world
      // takes.
      const Call::Reply reply =
          find_call("/wary.v1.Worlds/Tick")->run(*registry_, request_.SerializeAsString());
      const std::optional<Difference> found = first_difference(recorded, *reply);
      if (!found) return;
      ++result_.differing_ticks;
      differ(*found);
    });
  }

  // Only what succeeded was recorded, so a refusal is a difference.
  void attempt(const std::function<void()>& call) {
    if (result_.refusal) return;
    try {
      call();
    } catch (const Refusal& refusal) {
      result_.refusal =
          differ({"status", "OK", std::string(status_name(refusal.code())) + " " + refusal.what()});
    }
  }

  TickDifference differ(const Difference& what) {
    TickDifference here{result_.ticks, request_.sequence(), request_.time(), what};
    if (!result_.difference) result_.difference = here;
    return here;
  }

  recording::RecordReader reader_;
  const ReplayOptions options_;
  std::optional<Kind> last_;
  std::optional<Registry> registry_;
  std::optional<Registry::Upload> upload_;
  std::string epoch_;
  v1::TickRequest request_;  // Whose reply comes next.
  Replay result_;
};

}  // namespace

Replay replay(std::istream& recording, const ReplayOptions& options) {
  Player player(recording, options);
  try {
    return player.play();
  } catch (const recording::Unreadable& error) {
    const Replay& before = player.so_far();
    if (before.ticks == 0) throw;
    const std::string outcome =
        before.difference ? "first differ at tick " + std::to_string(before.difference->tick)
                          : "are the same";
    throw recording::Unreadable(std::string(error.what()) + "; replies up to there (tick " +
                                std::to_string(before.ticks) + ") " + outcome);
  }
}

}  // namespace wary
