#include "tests/bench/bench.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "geometry/import/import.h"
#include "tests/support/real_levels.h"

namespace wary::bench {

const SurveyedLevel& map12() {
  static const SurveyedLevel level(
      import_level(test::freedoom_wad(2), {.map = "MAP12", .no_links = true}).level);
  return level;
}

Server::Server(const std::vector<std::string>& flags)
    : process(flags, WARY_PROGRAM), client(process.address()) {}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void note(const std::string& what, const std::string& value) {
  fmt::print("  {:<54}{}\n", what, value);
}

void report(const std::string& what, double value, Aim aim, double target, const char* unit) {
  const bool at_least = aim == Aim::kAtLeast;
  const bool met = at_least ? value >= target : value <= target;
  note(what, fmt::format("{:.2f}{}   (target: at {} {:g}{})   {}", value, unit,
                         at_least ? "least" : "most", target, unit, met ? "met" : "MISSED"));
  std::fflush(stdout);
}

}  // namespace wary::bench
