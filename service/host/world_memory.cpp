#include "service/host/world_memory.h"

#include <algorithm>
#include <utility>

namespace wary {
namespace {

// Measuring visits every entity, so a steady world does it on well under one tick in a hundred.
constexpr std::uint32_t kTicksBetweenMeasures = 256;
// The one kept for a retry, a spare, and the buffers that they are collected in.
constexpr std::size_t kCopiesOfAReply = 3;
// A reply's changes take at most one part in so many of a world's share, but may take the least.
// Those are bytes on the wire; in memory they are twice as much.
constexpr std::size_t kShareForChanges = 32;
constexpr std::size_t kLeastChanges = 64 << 10;

}  // namespace

WorldMemory::WorldMemory(const std::shared_ptr<Account>& account, const WorldSetup& setup)
    : account_(account), holding_(account), measured_(footprint_of(setup)) {
  holding_.grow(measured_.bytes, Use::kContents);
}

void WorldMemory::admit(const Simulation& world, TickInput& input, wire::Rejections& rejections) {
  std::size_t& changes = input.room.most_for_changes;
  changes = std::min(changes, std::max(kLeastChanges, account_->limit() / kShareForChanges));
  most_reply_bytes_ = kCopiesOfAReply * 2 * changes;

  const auto admit_for = [&](Use use) {
    return [&, use](const char* list, std::uint32_t row, const Footprint& more) {
      const Account* short_one = take(world, more, use);
      if (short_one == nullptr) return true;
      rejections.add(list, row, [&] { return short_one->shortage(more.bytes, use); });
      return false;
    };
  };
  admit_contents(world, input, admit_for(Use::kContents));
  admit_events(world, input, admit_for(Use::kEvents));
  admit_noises(world, input, rejections);
}

bool WorldMemory::grant(std::size_t bytes) {
  const std::lock_guard lock(granting_);
  if (grow(bytes, Use::kContacts) != nullptr) {
    was_short_ = true;
    return false;
  }
  coming_.bytes += bytes;
  return true;
}

void WorldMemory::settle(const Simulation& world, std::size_t reply_bytes) {
  since_ += std::exchange(coming_, {});
  reply_bytes_ = std::max(reply_bytes_, kCopiesOfAReply * reply_bytes);
  const bool may_have_room = std::exchange(was_short_, false) && since_.bytes > 0;
  if (++ticks_unmeasured_ >= kTicksBetweenMeasures || since_.bytes > measured_.bytes / 8 ||
      may_have_room || world.entity_count() < population_ - population_ / 8) {
    measure(world);
  }
  holding_.set(measured_.bytes + since_.bytes + reply_bytes_);
}

// A reply cannot be refused, so whatever can make changes leaves room for a full one.
const Account* WorldMemory::grow(std::size_t bytes, Use use) {
  const std::size_t spare =
      use < Use::kEvents ? most_reply_bytes_ - std::min(most_reply_bytes_, reply_bytes_) : 0;
  const Account* short_one = holding_.try_grow(bytes + spare, use);
  if (short_one == nullptr) holding_.set(holding_.bytes() - spare);
  return short_one;
}

const Account* WorldMemory::take(const Simulation& world, const Footprint& more, Use use) {
  const Account* short_one = grow(more.bytes, use);
  if (short_one != nullptr && ticks_unmeasured_ > 0) {
    measure(world);
    short_one = grow(more.bytes, use);
  }
  if (short_one == nullptr) coming_ += more;
  return short_one;
}

// Every listener might hear every noise. With no room for that, each hears only its loudest few.
void WorldMemory::admit_noises(const Simulation& world, TickInput& input,
                               wire::Rejections& rejections) {
  const std::size_t each = measured_.bytes_a_noise + since_.bytes_a_noise + coming_.bytes_a_noise;
  input.noises_each = kMaxCandidates;
  if (input.noises.empty() || each == 0) return;
  const std::size_t wanted = std::min<std::size_t>(input.noises.size(), kMaxCandidates);
  const auto affordable = [&] { return account_->room(Use::kEvents) / 2 / each; };  // Not all.
  if (affordable() < wanted && ticks_unmeasured_ > 0) measure(world);
  const std::size_t heard = std::clamp<std::size_t>(affordable(), 1, wanted);
  if (heard < wanted) input.noises_each = heard;
  if (const Account* short_one = take(world, {heard * each}, Use::kEvents)) {
    for (const Row<Noise>& row : input.noises) {
      rejections.add("noises", row.index, [&] { return short_one->shortage(each, Use::kEvents); });
    }
    input.noises.clear();
  }
}

void WorldMemory::measure(const Simulation& world) {
  measured_ = footprint_of(world);
  since_ = {};
  ticks_unmeasured_ = 0;
  population_ = world.entity_count();
  holding_.set(measured_.bytes + coming_.bytes + reply_bytes_);
}

}  // namespace wary
