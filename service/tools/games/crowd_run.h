// Plays a crowd's scene through the real tick, on orders with no settings, and judges it.
#pragma once

#include "service/tools/games/crowd_scenes.h"
#include "service/tools/games/oracle.h"

namespace wary {

// Judges where bodies are from tick to tick, whatever moved them.
class CrowdJudge {
 public:
  // The scene outlives it.
  CrowdJudge(const CrowdScene& scene, double hz);

  // Once a tick, by NPC.
  void see(std::span<const Vec3> feet);

  std::size_t through = 0;
  std::optional<double> seconds;  // Until enough were through.
  // The least distance between two centres, over the sum of their radii.
  float least_gap = kInfinity;
  std::size_t violations = 0;
  std::vector<std::vector<Vec3>> trails;

  // A chase is played out, since a queue that forms on the way is not its end.
  bool is_over() const { return seconds && !scene_.is_a_chase; }
  // Turns of over a right angle between one move and the next, for each NPC and second.
  double reversals() const;

 private:
  void measure_gaps(std::span<const Vec3> feet);
  std::size_t count_queued(std::span<const Vec3> feet) const;

  const CrowdScene& scene_;
  const double hz_;
  const Oracle oracle_;
  std::size_t ticks_ = 0;
  std::size_t reversals_ = 0;
  std::vector<Vec3> last_feet_;
  std::vector<Vec3> last_move_;
  std::vector<bool> is_through_;
  std::vector<bool> is_waiting_;
};

struct CrowdGame {
  double hz = 30;
  // Absent: it takes each advised position. Else it moves its own bodies by the velocities that it
  // was given this many ticks before.
  std::optional<std::size_t> lag;
};

struct CrowdRun {
  CrowdJudge judge;
  double tick_seconds = 0;  // The wall-clock time of all its ticks but the first second's.
  std::size_t ticks = 0;    // Those.
};

CrowdRun play_crowd(const CrowdScene& scene, const CrowdGame& game = {});

}  // namespace wary
