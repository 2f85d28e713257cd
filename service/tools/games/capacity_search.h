// The search for the most NPCs that hold a rate.
//
// It multiplies the count until one fails, and then halves the gap. A probe is a timing, so no
// single one is believed: a count fails only when it has failed twice, and the answer must hold
// twice.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

namespace wary {

class CapacitySearch {
 public:
  static constexpr double kPrecision = 0.05;  // The gap that is left, as a share of the answer.

  // Tries counts from `least`, which is at least 1, to `most`, starting at `first`.
  CapacitySearch(std::size_t least, std::size_t first, std::size_t most);

  // The count to probe now. Nothing once the answer is settled.
  std::optional<std::size_t> next() const;
  // `period_used` is the probe's p99 over the period, from which the next count is guessed.
  void record(std::size_t npcs, bool held, double period_used);

  // The greatest count that has held and is under all that fail; 0 if there is none.
  std::size_t best() const;
  // The least count that fails.
  std::optional<std::size_t> too_many() const;

 private:
  struct Score {
    int held = 0;
    int failed = 0;
    double period_used = 0;  // When it last held.
  };

  std::size_t least_;
  std::size_t first_;
  std::size_t most_;
  std::map<std::size_t, Score> scores_;  // By count.
};

}  // namespace wary
