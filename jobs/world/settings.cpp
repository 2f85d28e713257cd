#include "jobs/world/settings.h"

namespace wary {

Perception::Perception(const Sense& kind, const std::string& identifier)
    : key(std::visit([](const auto& settings) { return settings.kName; }, kind)),
      sense(kind),
      notices(std::visit([](const auto& settings) { return settings.kNotices; }, kind)) {
  if (!identifier.empty()) key += "_" + identifier;
}

}  // namespace wary
