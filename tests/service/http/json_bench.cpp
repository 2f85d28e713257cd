// What a tick of 500 moving NPCs costs as JSON: by our converter, and by protobuf's.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <random>
#include <vector>

#include <google/protobuf/util/json_util.h>

#include "service/http/json.h"
#include "wary/v1/tick.pb.h"

namespace wary {
namespace {

constexpr int kNpcs = 500;

// The median, in milliseconds of CPU time.
double time_of(const std::function<void()>& work) {
  std::vector<double> times(51);
  for (double& time : times) {
    const std::clock_t start = std::clock();
    work();
    time = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void compare(const char* what, const std::function<void()>& ours,
             const std::function<void()>& protobufs) {
  const double our_time = time_of(ours);
  const double their_time = time_of(protobufs);
  std::printf("%s: %.2f ms; protobuf's %.2f ms, %.1f times as long\n", what, our_time, their_time,
              their_time / our_time);
}

void run() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> coordinate(-100, 100);
  v1::TickRequest request;
  v1::TickResponse reply;
  v1::Poses& poses = *request.mutable_poses();
  v1::Moves& moves = *reply.mutable_moves();
  for (int id = 0; id < kNpcs; ++id) {
    poses.add_ids(id);
    moves.add_ids(id);
    moves.add_states(v1::MOVE_STATE_MOVING);
    for (auto* xyz : {poses.mutable_positions(), poses.mutable_facings(), moves.mutable_positions(),
                      moves.mutable_velocities(), moves.mutable_facings(), moves.mutable_goals()}) {
      for (int axis = 0; axis < 3; ++axis) xyz->Add(coordinate(random));
    }
  }

  namespace util = google::protobuf::util;
  std::string json = http::write_json(request);
  compare(
      "Reading the request",
      [&] { request.ParseFromString(http::json_to_binary(json, *v1::TickRequest::descriptor())); },
      [&] { util::JsonStringToMessage(json, &request); });
  compare(
      "Writing the reply", [&] { json = http::write_json(reply); },
      [&] {
        json.clear();
        util::MessageToJsonString(reply, &json);
      });
}

}  // namespace
}  // namespace wary

int main() { wary::run(); }
