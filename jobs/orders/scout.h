// An order's position query, which may take several turns and several ticks.
#pragma once

#include "jobs/orders/order.h"
#include "jobs/tactics/position_search.h"

namespace wary {

class Scout {
 public:
  // Once a tick. A search of ground that has gone starts again.
  void review(const Planning& planning);
  void stop() { *this = {}; }
  bool is_searching() const { return search_ != nullptr; }

  // `besides` are those of the order's other plans, one of which may be paused.
  PlanNeeds needs(PlanNeeds besides) const;

  // Starts a search, or goes on with the last. Once that is done, `found` has its spots. They go in
  // the plan's log too.
  Planned search(const Planning& planning, const PositionQuery& query, const Asker& asker,
                 PositionSearch::Options options, PositionSearch::IsTaken is_taken,
                 std::vector<ScoredSpot>& found);

  std::size_t bytes() const { return search_ ? search_->bytes() : 0; }

 private:
  std::unique_ptr<PositionSearch> search_;
  const Ground* ground_ = nullptr;  // What that is a search of: either this, which may have gone,
  const Air* air_ = nullptr;        // or this, which the search keeps.
  std::uint64_t generation_ = 0;    // Of its ground.
  bool is_long_ = false;            // It did not finish in a turn that could not pause.
};

}  // namespace wary
