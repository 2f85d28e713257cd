#include <fmt/core.h>

#include "service/tools/client/client.h"
#include "tests/bench/bench.h"
#include "tests/bench/peers.h"
#include "wary/v1/queries.pb.h"

namespace wary::bench {
namespace {

constexpr int kPairs = 20'000;  // Three rays each, in one request.
constexpr float kRange = 32;
constexpr float kEyes = 1.575F;
constexpr int kRepeats = 9;
// Bullet widens each triangle a little, so a ray that grazes an edge may go either way.
constexpr double kMostDisagreeing = 1e-3;

// From the eyes of a body anywhere on the floor to the eyes, centre and knees of one in range.
std::vector<Segment> make_rays(const SurveyedLevel& surveyed) {
  Tracer tracer(surveyed.scene);
  Dice dice(1);
  std::vector<Vec3> spots(kPairs);
  for (Vec3& spot : spots) spot = surveyed.floor.spot(tracer, dice).value();
  std::vector<Segment> rays;
  for (const Vec3 viewer : spots) {
    Vec3 subject = viewer;
    while (subject == viewer || glm::distance(subject, viewer) > kRange) {
      subject = spots[dice.below(spots.size())];
    }
    for (const float height : {kEyes, 0.875F, 0.4375F}) {
      rays.push_back({viewer + kUp * kEyes, subject + kUp * height});
    }
  }
  return rays;
}

v1::RaycastRequest make_request(const std::vector<Segment>& rays, const Frame& frame) {
  v1::RaycastRequest request;
  request.set_channel(v1::CHANNEL_SIGHT);
  request.set_any_hit(true);
  for (const Segment& ray : rays) {
    for (int axis = 0; axis < 3; ++axis) {
      request.add_starts(frame.point_out(ray.start)[axis]);
      request.add_ends(frame.point_out(ray.end)[axis]);
    }
  }
  return request;
}

}  // namespace

void sight_rays() {
  const Level& level = map12().level();
  const std::vector<Segment> rays = make_rays(map12());
  const BulletMesh quantized(flattened(level.data(), Channel::kSight), true);
  const BulletMesh unquantized(flattened(level.data(), Channel::kSight), false);
  Server server;
  const ScratchWorld world(server.client, "rays", converted(level.data(), level.game_frame()), {});
  v1::RaycastRequest request = make_request(rays, level.game_frame());
  request.set_world(world.name());

  v1::Hits ours;
  std::vector<bool> theirs(rays.size());
  std::vector<double> our_seconds;
  std::vector<double> their_seconds;
  const auto seconds_on = [&](const BulletMesh& bullet) {
    return seconds_for([&] {
      for (std::size_t i = 0; i < rays.size(); ++i) theirs[i] = bullet.blocked(rays[i]);
    });
  };
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    our_seconds.push_back(seconds_for([&] { server.client.raycast(request, ours); }));
    their_seconds.push_back(std::min(seconds_on(quantized), seconds_on(unquantized)));
  }

  int blocked = 0;
  int disagreeing = 0;
  for (int i = 0; i < std::ssize(rays); ++i) {
    blocked += theirs[i];
    disagreeing += ours.hit().at(i) != theirs[i];
  }
  const auto rate = [&](const std::vector<double>& seconds) {
    return fmt::format("{:.2f} million a second", rays.size() / median(seconds) / 1e6);
  };
  note("Rays on MAP12", fmt::format("{}, of which {} are blocked", rays.size(), blocked));
  note("Answers that differ", std::to_string(disagreeing));
  if (disagreeing > kMostDisagreeing * rays.size()) {
    throw std::runtime_error("Wary and Bullet disagree on more rays than graze an edge");
  }
  note(fmt::format("Wary, on {} threads, round trip included",
                   server.client.server_info().threads()),
       rate(our_seconds));
  note("Bullet, on one thread, with the faster of its trees", rate(their_seconds));
  report("Wary's rate over Bullet's", median(their_seconds) / median(our_seconds), Aim::kAtLeast,
         15);
}

}  // namespace wary::bench
