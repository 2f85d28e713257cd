// The senses: a line for each alternative of Sense. Each is defined in the file of its name.
#pragma once

#include <memory>

#include "jobs/senses/sense.h"

namespace wary {

std::unique_ptr<SenseKind> make_sense(std::type_identity<Surroundings>);
std::unique_ptr<SenseKind> make_sense(std::type_identity<Sight>);
std::unique_ptr<SenseKind> make_sense(std::type_identity<Tracking>);
std::unique_ptr<SenseKind> make_sense(std::type_identity<Hearing>);
std::unique_ptr<SenseKind> make_sense(std::type_identity<DamageTaken>);

// One of each, in the order of the variant.
template <class... Settings>
std::vector<std::unique_ptr<SenseKind>> make_senses(std::type_identity<std::variant<Settings...>>) {
  std::vector<std::unique_ptr<SenseKind>> senses;
  (senses.push_back(make_sense(std::type_identity<Settings>())), ...);
  return senses;
}

}  // namespace wary
