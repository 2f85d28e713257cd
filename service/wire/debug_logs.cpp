#include "service/wire/debug_logs.h"

#include "service/wire/enums.h"
#include "service/wire/level_chunks.h"

namespace wary::wire {
namespace {

void write_trace(const TraceRecord& trace, const Scene& scene, v1::Trace& out) {
  const Frame& frame = scene.level().game_frame();
  out.set_kind(to_wire(trace.kind));
  write_vec(frame.point_out(trace.path.start), *out.mutable_start());
  write_vec(frame.point_out(trace.path.end), *out.mutable_end());
  out.set_blocked(trace.blocked);
  out.set_distance(frame.length_out(trace.hit.distance));
  if (trace.hit) out.set_mesh(scene.mesh(trace.hit.mesh).name);
  if (trace.hit.part != kNoPart) out.set_part(scene.part(trace.hit.part).name);
}

void write_candidate(const Candidate& candidate, const Frame& frame, v1::Candidate& out) {
  write_vec(frame.point_out(candidate.position), *out.mutable_position());
  out.set_source(to_wire(candidate.source));
  out.set_verdict(to_wire(candidate.verdict));
  out.set_score(candidate.score);
  for (const auto& [measure, value, score, passed] : candidate.readings) {
    v1::Reading& reading = *out.add_readings();
    reading.set_measure(to_wire(measure));
    reading.set_value(is_a_length(measure) ? frame.length_out(value) : value);
    reading.set_score(score);
    reading.set_passed(passed);
  }
}

}  // namespace

void write_debug_log(const DebugLog& log, const Scene& scene, v1::DebugLog& out) {
  out.set_owner(log.owner);
  for (const DebugLog::Traces& group : log.groups) {
    for (const TraceRecord& trace : group.traces) {
      v1::Trace& written = *out.add_traces();
      written.set_purpose(group.purpose);
      write_trace(trace, scene, written);
    }
  }
  for (const Candidate& candidate : log.candidates) {
    write_candidate(candidate, scene.level().game_frame(), *out.add_candidates());
  }
}

}  // namespace wary::wire
