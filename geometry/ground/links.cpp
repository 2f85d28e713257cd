#include "geometry/ground/links.h"

#include <algorithm>
#include <utility>

#include "geometry/ground/tile.h"

namespace wary {
namespace {

// The end of a ladder may well be just past the edge of its floor.
bool has_ground(const Scene& scene, Vec3 point) {
  const auto finds_ground = [&](glm::ivec2 way) {
    const Vec3 beside = point + at_height(Vec2(way) * (kLinkSlack / 2), 0);
    const Hit hit =
        scene.raycast({beside + kUp * kLinkSlack, beside - kUp * kLinkSlack}, Channel::kSolid);
    return hit.normal.y > 0;
  };
  const Box around = Box{point, point}.grown(Vec3(kLinkSlack / 2));
  return scene.waters().has_top_over(around.grown(kUp * (kLinkSlack / 2))) ||
         finds_ground({0, 0}) || std::ranges::any_of(kWays, finds_ground);
}

}  // namespace

std::optional<std::string> link_problem(const Scene& scene, const Link& link) {
  for (const auto& [point, name] : {std::pair(link.start, "start"), std::pair(link.end, "end")}) {
    if (has_ground(scene, point)) continue;
    return "link \"" + link.name + "\" has no ground within a metre of its " + name;
  }
  return std::nullopt;
}

Links::Links(std::span<const Link> links) {
  for (const Link& link : links) note_change(*(by_name_[link.name] = std::make_shared<Link>(link)));
  commit();
}

void Links::note_change(const Link& link) {
  if (!link.enabled) return;
  for (const Vec3 end : {link.start, link.end}) {
    changes_.push_back(Box{end, end}.grown(Vec3(kLinkSlack)));
  }
}

std::optional<ChangeProblem> Links::change(const Scene& scene, const LinkChange& change) {
  const auto known = by_name_.find(change.name);
  const bool is_new = known == by_name_.end();
  if (is_new && (change.remove || !change.start || !change.end)) {
    return ChangeProblem{ChangeProblem::Kind::kUnknown,
                         "no link is named \"" + change.name + "\"" +
                             (change.remove ? "" : ", and a new one needs a start and an end")};
  }
  const Link old = is_new ? Link{.name = change.name} : *known->second;
  if (change.remove) {
    note_change(old);
    by_name_.erase(known);
    return std::nullopt;
  }

  const Link link{old.name,
                  change.start.value_or(old.start),
                  change.end.value_or(old.end),
                  change.one_way.value_or(old.one_way),
                  change.seconds ? change.seconds : old.seconds,
                  change.enabled.value_or(old.enabled),
                  change.area.value_or(old.area)};
  if (!is_new && link == old) return std::nullopt;
  if (is_new || link.start != old.start || link.end != old.end) {
    if (auto problem = link_problem(scene, link)) {
      return ChangeProblem{ChangeProblem::Kind::kInvalid, std::move(*problem)};
    }
  }
  if (!is_new) note_change(old);
  note_change(*(by_name_[link.name] = std::make_shared<Link>(link)));
  return std::nullopt;
}

std::vector<Box> Links::commit() {
  if (changes_.empty()) return {};
  auto open = std::make_shared<OpenLinks>();
  for (const auto& [name, link] : by_name_) {
    if (link->enabled) open->push_back(link);
  }
  open_ = std::move(open);
  return std::exchange(changes_, {});
}

}  // namespace wary
