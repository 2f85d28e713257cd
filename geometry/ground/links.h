// A world's ladders, lifts and teleporters.
#pragma once

#include <map>
#include <memory>

#include "geometry/trace/scene.h"

namespace wary {

// Wary's ground may be this far from the end of a link, aside, above or below. Metres.
inline constexpr float kLinkSlack = 1;

// Why it cannot be a link among the level and the parts as they are, if it cannot.
std::optional<std::string> link_problem(const Scene& scene, const Link& link);

// A new name adds a link. For a known one, what is absent stays as it was.
struct LinkChange {
  std::string name;
  std::optional<Vec3> start;
  std::optional<Vec3> end;
  std::optional<bool> one_way;
  std::optional<float> seconds;
  std::optional<bool> enabled;
  bool remove = false;
  std::optional<std::string> area;
};

// Those that are enabled, in order of name. One that changes becomes another object, so whoever
// holds the old one can tell.
using OpenLinks = std::vector<std::shared_ptr<const Link>>;

class Links {
 public:
  explicit Links(std::span<const Link> links);

  // A refused change changes nothing.
  std::optional<ChangeProblem> change(const Scene& scene, const LinkChange& change);
  // Brings open() up to date. Returns the ends of the links that have changed since the last call.
  std::vector<Box> commit();

  const auto& by_name() const { return by_name_; }
  const std::shared_ptr<const OpenLinks>& open() const { return open_; }

 private:
  void note_change(const Link& link);

  std::map<std::string, std::shared_ptr<const Link>> by_name_;
  std::shared_ptr<const OpenLinks> open_ = std::make_shared<OpenLinks>();
  std::vector<Box> changes_;
};

}  // namespace wary
