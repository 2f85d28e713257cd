// What a position query's tests ask of one spot, wherever that needs no route.
#pragma once

#include <optional>

#include "geometry/trace/tracer.h"
#include "jobs/tactics/survey.h"

namespace wary {

struct Target {
  Vec3 feet;
  Body body;

  Vec3 eyes() const { return feet + kUp * body.eye_height; }
};

// Who asks a position query, and about whom.
struct Asker {
  Body body;
  Vec3 feet;
  Vec3 origin;                   // What heights and flanks are measured from.
  std::optional<Target> target;  // Given if the query needs one.

  Ring ring_of(const PositionQuery& query) const;
};

inline bool passes(const PositionTest& test, float value) {
  return !(value < test.min.value_or(-kInfinity) || value > test.max.value_or(kInfinity));
}

// Whether a measure is of the spot alone, and not of the way there or of chance.
bool is_of_the_spot(Measure measure);

// Such a measure. With `may_stop`, one that is sure to fail its test may be cut short.
float measure_at(Vec3 spot, const PositionTest& test, const Asker& asker, Tracer& tracer,
                 bool may_stop);

// Whether a spot still passes those tests, and is still in a ring round the target.
bool still_serves(Vec3 spot, const PositionQuery& query, const Asker& asker, Tracer& tracer);

}  // namespace wary
