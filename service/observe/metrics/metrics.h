// What a server has done, counted for Prometheus. docs/monitoring.md lists the series.
#pragma once

#include <memory>
#include <string>

#include "service/host/observer.h"

namespace wary {

class Registry;

// Any number of threads may call it at once. It outlives the Registry that it observes.
class Metrics : public Observer {
 public:
  static constexpr const char* kContentType = "text/plain; version=0.0.4; charset=utf-8";

  Metrics();
  ~Metrics() override;

  std::unique_ptr<WorldObserver> world_created(const CreatedWorld& world) override;
  void call_answered(const char* call, double seconds) override;
  void call_refused(const char* call, const Refusal& refusal) override;

  // An HTTP request that was refused before it became a call.
  void count_turned_away(int status);

  // A scrape. It waits for no tick.
  std::string text(Registry& registry) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wary
