#include "jobs/tick/budget.h"

#include <algorithm>

namespace wary {

std::size_t Budget::affordable(std::span<const Request> requests) const {
  std::uint64_t total = 0;
  const auto too_many = std::find_if(requests.begin(), requests.end(), [&](const Request& request) {
    return (total += request.most_traces) > left_;
  });
  return too_many - requests.begin();
}

std::span<Request> Budget::serve(std::span<Request> requests, const Run& run,
                                 const Sharpen& sharpen) {
  constexpr std::size_t kWorthwhileWave = 256;
  const auto older = [](const Request& a, const Request& b) { return a.since < b.since; };
  if (affordable(requests) < requests.size() &&
      !std::is_sorted(requests.begin(), requests.end(), older)) {
    std::stable_sort(requests.begin(), requests.end(), older);
  }

  std::size_t sharpened = 0;  // How many at the front have been.
  while (!requests.empty()) {
    std::size_t wave = affordable(requests);
    const std::size_t wanted = std::min(requests.size(), kWorthwhileWave);
    if (wave < wanted && sharpened < wanted && sharpen) {
      sharpen(requests.subspan(sharpened, wanted - sharpened));
      sharpened = wanted;
      wave = affordable(requests);
    }
    if (wave == 0 && left_ == whole_ && whole_ > 0) wave = 1;
    if (wave == 0) break;
    spend(run(requests.first(wave)));
    requests = requests.subspan(wave);
    sharpened -= std::min(sharpened, wave);
  }
  return requests;
}

}  // namespace wary
