// One world's entry in the account of memory, kept in step with its ticks. For use inside its turn.
#pragma once

#include <mutex>

#include "jobs/tick/footprint.h"
#include "service/host/memory.h"
#include "service/wire/rejections.h"

namespace wary {

class WorldMemory {
 public:
  // Before the world is made. Throws Refusal.
  WorldMemory(const std::shared_ptr<Account>& account, const WorldSetup& setup);

  std::size_t bytes() const { return holding_.bytes(); }

  // Before a tick: takes what its rows can add, and rejects those that there is no room for.
  void admit(const Simulation& world, TickInput& input, wire::Rejections& rejections);
  // During it, from any thread: takes what its pools of contacts ask for, if there is room.
  bool grant(std::size_t bytes);
  // After it: now and then gives back what ticks have not used. `reply_bytes` are kept for a retry.
  void settle(const Simulation& world, std::size_t reply_bytes);

 private:
  const Account* grow(std::size_t bytes, Use use);
  const Account* take(const Simulation& world, const Footprint& more, Use use);
  void admit_noises(const Simulation& world, TickInput& input, wire::Rejections& rejections);
  void measure(const Simulation& world);

  std::shared_ptr<Account> account_;
  Holding holding_;  // The sum of what follows.
  Footprint measured_;
  Footprint since_;   // Admitted on the ticks since.
  Footprint coming_;  // Admitted for this tick.
  std::size_t reply_bytes_ = 0;
  std::size_t most_reply_bytes_ = 0;  // What that would be after a reply full of changes.
  std::mutex granting_;
  bool was_short_ = false;  // A grant was refused on this tick.

  std::uint32_t ticks_unmeasured_ = 0;
  std::size_t population_ = 0;  // When it was measured.
};

}  // namespace wary
