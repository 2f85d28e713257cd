#pragma once

#include <vector>

#include "service/wire/limits.h"

namespace wary {

class Observer;

struct RegistryOptions {
  ServerLimits limits;
  unsigned threads = 0;              // 0: one for each core that this process may use.
  bool plain = false;                // Worlds take no shortcuts; see WorldSetup.
  std::vector<Observer*> observers;  // They outlive the Registry.
};

}  // namespace wary
