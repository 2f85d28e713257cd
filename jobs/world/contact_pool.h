// Runs of contacts of one size, cut from large blocks. A pool knows exactly what it holds, and asks
// before it takes more.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "jobs/world/bytes.h"

namespace wary {

// Whether so many more bytes may be held. Any thread may call it.
using MemoryGrant = std::function<bool(std::size_t bytes)>;

template <class Record>
class ContactPool {
 public:
  // Part of a block. The pool neither reads nor clears its records.
  struct Run {
    Record* records = nullptr;
    std::uint32_t capacity = 0;
  };

  // For at least `count` records, which is not 0; or an empty run, if `grant` refuses. Any thread
  // may call these two.
  Run take(std::size_t count, const MemoryGrant& grant) {
    const std::uint32_t capacity = round_up(count);
    const std::lock_guard lock(mutex_);
    Record* records = nullptr;
    if (std::vector<Record*>& list = free_list(capacity); !list.empty()) {
      records = list.back();
      list.pop_back();
    } else if (uncut_.size() >= capacity || add_block(capacity, grant)) {
      records = uncut_.data();
      uncut_ = uncut_.subspan(capacity);
    } else {
      return {};
    }
    used_ += capacity;
    return {records, capacity};
  }
  void give_back(Run run) {
    if (run.capacity == 0) return;
    const std::lock_guard lock(mutex_);
    free_list(run.capacity).push_back(run.records);
    used_ -= run.capacity;
  }

  std::size_t bytes() const {
    std::size_t sum = held_ * sizeof(Record) + bytes_of(free_lists_, blocks_);
    for (const auto& list : free_lists_) sum += bytes_of(list);
    return sum;
  }

  // A run serves only its own size again, so a crowd that gathers or scatters leaves gaps behind.
  bool is_sparse() const { return held_ > used_ + used_ / 8 + 2 * kBlockRecords + block_ends_; }

  // Slides `runs`, which are all that are out, down over the gaps, and frees the blocks left empty.
  void compact(std::vector<Run*> runs) {
    const std::less<> before;
    std::sort(runs.begin(), runs.end(),
              [&](const Run* a, const Run* b) { return before(a->records, b->records); });
    std::sort(blocks_.begin(), blocks_.end(),
              [&](const auto& a, const auto& b) { return before(a.data(), b.data()); });
    auto next_block = blocks_.begin();
    uncut_ = {};
    for (Run* run : runs) {
      while (uncut_.size() < run->capacity) uncut_ = *next_block++;
      if (run->records != uncut_.data()) {
        std::move(run->records, run->records + run->capacity, uncut_.data());
      }
      run->records = uncut_.data();
      uncut_ = uncut_.subspan(run->capacity);
    }
    for (auto block = next_block; block != blocks_.end(); ++block) held_ -= block->size();
    blocks_.erase(next_block, blocks_.end());
    free_lists_.clear();
    block_ends_ = held_ - used_;
  }

 private:
  static constexpr std::size_t kBlockRecords = 1024;

  // Every size up to 16, and then eight sizes to each doubling.
  static std::uint32_t round_up(std::size_t count) {
    const std::size_t step = std::max<std::size_t>(1, std::bit_ceil(count) / 16);
    return (count + step - 1) / step * step;
  }

  std::vector<Record*>& free_list(std::uint32_t capacity) {
    if (capacity >= free_lists_.size()) free_lists_.resize(capacity + 1);
    return free_lists_[capacity];
  }

  // Blocks start small, for small worlds, and hold enough runs that their ends waste little.
  bool add_block(std::size_t capacity, const MemoryGrant& grant) {
    const std::size_t size = std::clamp(held_, capacity, std::max(kBlockRecords, 16 * capacity));
    if (grant && !grant(size * sizeof(Record))) return false;
    uncut_ = blocks_.emplace_back(size);
    held_ += size;
    return true;
  }

  std::mutex mutex_;
  std::vector<std::vector<Record>> blocks_;
  std::vector<std::vector<Record*>> free_lists_;  // By their runs' capacity.
  std::span<Record> uncut_;                       // What is left of one block.
  std::size_t held_ = 0;                          // In records.
  std::size_t used_ = 0;
  std::size_t block_ends_ = 0;  // What the last compaction could not fill.
};

}  // namespace wary
