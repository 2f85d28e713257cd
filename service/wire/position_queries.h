// FindPositions, and the rules of a position query that no note can say. All throw Refusal.
#pragma once

#include "jobs/queries/rounds.h"
#include "service/wire/reader.h"
#include "wary/v1/queries.pb.h"

namespace wary::wire {

// It is read from the world. Its rounds may then let that tick on.
class PositionsQuery {
 public:
  // The reader outlives it.
  PositionsQuery(const Reader& reader, const Simulation& world,
                 const v1::FindPositionsRequest& request);

  query::Rounds& rounds() { return *rounds_; }
  // Once those are over.
  v1::FindPositionsResponse answer() const;

 private:
  const Reader& reader_;
  std::optional<query::FindPositions> rounds_;
};

}  // namespace wary::wire
