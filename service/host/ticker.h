// A world's simulation, and all that happens to a tick once it has its turn: reading, admitting
// its rows to memory, computing, replying and telling observers. For one thread at a time.
#pragma once

#include <memory>
#include <vector>

#include "service/base/workers.h"
#include "service/host/message_cache.h"
#include "service/host/observer.h"
#include "service/host/world_memory.h"
#include "service/wire/reader.h"

namespace wary {

class Ticker {
 public:
  // `reader` and `workers` outlive it. Throws Refusal.
  Ticker(WorldSetup setup, const wire::Reader& reader, Workers& workers,
         const std::shared_ptr<Account>& account);

  const Simulation& simulation() const { return *simulation_; }
  std::size_t accounted_bytes() const { return memory_.bytes(); }
  std::vector<std::unique_ptr<WorldObserver>>& observers() { return observers_; }

  // Checks the request, and changes nothing that a client can see. Throws Refusal.
  void read(const v1::TickRequest& request);
  // Applies the request that was just read. `retry_bytes` are those of an older reply that the
  // caller still keeps.
  std::shared_ptr<const v1::TickResponse> run(const v1::TickRequest& request,
                                              std::size_t retry_bytes);

 private:
  std::shared_ptr<v1::TickResponse> empty_reply(const v1::TickRequest& request);
  void write_reply(const TickOutput& output, v1::TickResponse& reply);

  const wire::Reader& reader_;
  Workers& workers_;
  WorldMemory memory_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<std::unique_ptr<WorldObserver>> observers_;

  // The tick in hand.
  TickInput input_;
  wire::Rejections rejections_;
  double read_seconds_ = 0;

  MessageCache<v1::TickResponse> spare_reply_;
  std::size_t largest_reply_ = 0;  // In bytes, since spares were last dropped.
  int replies_to_drop_ = 0;
  bool is_light_ = false;  // The last tick was not worth waking a worker for.
};

// Appends the warnings about `profile`, up to a few in all.
void add_warnings(const Profile& profile,
                  google::protobuf::RepeatedPtrField<std::string>& warnings);

// About what a reply holds in memory.
std::size_t held_bytes(const v1::TickResponse& reply);

}  // namespace wary
