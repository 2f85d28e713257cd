// The page that shows a server's worlds, and the data behind it. It only reads: the one way in is a
// Puppet, which `wary demo` gives it for a game of its own.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "service/host/observer.h"
#include "service/http/routes.h"
#include "service/observe/inspector/puppet.h"

namespace wary {

class Registry;

namespace inspector {
class Watch;
}

// Any number of threads may use one. It outlives the Registry that it observes.
class Inspector : public Observer {
 public:
  explicit Inspector(std::optional<Puppet> puppet = std::nullopt) : puppet_(std::move(puppet)) {}

  // "/inspector/" and below, and a redirect from "/".
  std::vector<http::Route> routes(Registry& registry);

  std::unique_ptr<WorldObserver> world_created(const CreatedWorld& world) override;

 private:
  class Listener;

  http::Response data(Registry& registry, const http::Request& request);
  std::string level(const http::Request& request);
  std::string snapshot(Registry& registry, const http::Request& request);
  void drag(const http::Request& request) const;
  std::shared_ptr<inspector::Watch> watch_named_by(const http::Request& request);

  const std::optional<Puppet> puppet_;
  std::mutex survey_mutex_;  // One level is surveyed at a time.
  std::mutex mutex_;         // Guards watches_.
  std::map<std::string, std::shared_ptr<inspector::Watch>> watches_;  // By epoch.
};

}  // namespace wary
