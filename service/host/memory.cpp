#include "service/host/memory.h"

#include <algorithm>
#include <cmath>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace wary {
namespace {

std::string size_text(std::size_t bytes) {
  if (bytes < 1 << 20) return std::to_string((bytes + 1023) >> 10) + " KiB";
  return number_text(std::round(10.0 * static_cast<double>(bytes) / (1 << 20)) / 10) + " MiB";
}

}  // namespace

Account::Account(std::size_t limit, std::string owner, const char* flags,
                 std::shared_ptr<Account> parent)
    : limit_(limit), owner_(std::move(owner)), flags_(flags), parent_(std::move(parent)) {}

std::size_t Account::room(Use use) const {
  const std::size_t own = ceiling(use) - std::min(ceiling(use), used());
  return parent_ ? std::min(own, parent_->room(use)) : own;
}

const Account* Account::take(std::size_t bytes, Use use) {
  std::size_t before = used_;
  do {
    if (before + bytes > ceiling(use)) return this;
  } while (!used_.compare_exchange_weak(before, before + bytes));
  const Account* short_one = parent_ ? parent_->take(bytes, use) : nullptr;
  if (short_one != nullptr) used_ -= bytes;
  return short_one;
}

void Account::adjust(std::ptrdiff_t bytes) {
  used_ += bytes;
  if (parent_) parent_->adjust(bytes);
}

Refusal Account::shortage(std::size_t bytes, Use use) const {
  std::string reason = "needs " + size_text(bytes) + " of memory, and " + owner_ + " has " +
                       size_text(used()) + " of its " + size_text(limit_) + " in use (" + flags_ +
                       ")";
  if (use == Use::kRequests) {
    reason += "; send it again later, or in parts";
  } else {
    reason += "; the last " + size_text(limit_ - ceiling(use)) + " are kept for ticks and queries";
  }
  return {StatusCode::kResourceExhausted, "", reason};
}

std::shared_ptr<Account> server_account(const ServerLimits& limits) {
  return std::make_shared<Account>(std::size_t{limits.max_memory_mib} << 20, "the server",
                                   "--max-memory-mib");
}

std::shared_ptr<Account> share_of(std::shared_ptr<Account> server, const ServerLimits& limits,
                                  std::string owner) {
  const double bytes = std::ldexp(double{limits.max_world_share} * limits.max_memory_mib, 20);
  return std::make_shared<Account>(static_cast<std::size_t>(bytes), std::move(owner),
                                   "--max-world-share of --max-memory-mib", std::move(server));
}

Holding::Holding(Holding&& other) noexcept
    : account_(std::move(other.account_)), bytes_(std::exchange(other.bytes_, 0)) {}

const Account* Holding::try_grow(std::size_t more, Use use) {
  const Account* short_one = account_->take(more, use);
  if (short_one == nullptr) bytes_ += more;
  return short_one;
}

void Holding::grow(std::size_t more, Use use) {
  if (const Account* short_one = try_grow(more, use)) throw short_one->shortage(more, use);
}

void Holding::set(std::size_t bytes) {
  if (bytes == bytes_) return;
  account_->adjust(static_cast<std::ptrdiff_t>(bytes - std::exchange(bytes_, bytes)));
}

void tune_allocator() {
#ifdef __GLIBC__
  // Left alone, glibc raises these to 32 and 64 MiB after one large level. Each thread's heap then
  // keeps that much at its top, where malloc_trim() does not reach.
  constexpr int kLargestInAHeap = 4 << 20;
  constexpr int kKeptBytes = 1 << 20;  // A tick keeps most of its buffers, and frees little.
  mallopt(M_MMAP_THRESHOLD, kLargestInAHeap);
  mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  // With few cores there are fewer heaps than streams, and a quiet world's tick would wait while a
  // busy one that shares its heap tidied up.
  constexpr int kHeaps = 256;
  mallopt(M_ARENA_MAX, kHeaps);
#endif
}

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace wary
