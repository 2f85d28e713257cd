// Compiled once for each target, which WARY_FUZZ_TARGET names.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"

namespace {

const wary::test::FuzzTarget& target() {
  static const std::vector<wary::test::FuzzTarget> kAll = wary::test::fuzz_targets();
  return *std::find_if(kAll.begin(), kAll.end(),
                       [](const auto& each) { return each.name == WARY_FUZZ_TARGET; });
}

}  // namespace

// Puts the seeds in the corpus: the first folder on the command line.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (int i = 1; i < *argc; ++i) {
    const std::filesystem::path corpus = (*argv)[i];
    if (!is_directory(corpus)) continue;
    int number = 0;
    for (const std::string& seed : target().seeds) {
      std::ofstream(corpus / ("seed" + std::to_string(number++)), std::ios::binary) << seed;
    }
    break;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  run_fuzz_target(target(), {reinterpret_cast<const char*>(data), size});
  return 0;
}
