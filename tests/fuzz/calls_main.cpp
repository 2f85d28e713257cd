// Runs the structured fuzzer for a time, and names the seed of each finding.
#include <atomic>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <iostream>

#include <unistd.h>

#include "tests/fuzz/calls.h"

// A sanitizer's report ends in abort(), so that the seed follows it.
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look these names up.
extern "C" const char* __asan_default_options() { return "abort_on_error=1"; }
extern "C" const char* __ubsan_default_options() {
  return "abort_on_error=1:halt_on_error=1:print_stacktrace=1";
}
// NOLINTEND(bugprone-reserved-identifier)

namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kUsage =
    "Usage: wary_fuzz_calls [--seconds 60] [--from SEED]   try seed after seed\n"
    "       wary_fuzz_calls --seed SEED                    run one, and print its requests\n";
constexpr unsigned kHangSeconds = 300;
constexpr int kMostFindings = 20;

std::atomic<unsigned> running_seed = 0;

void last_words(int signal) {
  char line[64] = "stopped at seed ";
  char* end = std::to_chars(line + std::strlen(line), line + 32, running_seed.load()).ptr;
  *end++ = '\n';
  std::ignore = write(STDERR_FILENO, line, end - line);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void name_the_seed_at_death() {
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGSEGV}) {
    struct sigaction now {};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler == SIG_DFL) std::signal(signal, last_words);  // Or else a sanitizer has it.
  }
}

struct Options {
  unsigned seconds = 60;
  unsigned first_seed = 1;
  bool one_seed = false;
};

bool parse(int argc, char** argv, Options& options) {
  for (int i = 1; i + 1 < argc; i += 2) {
    const std::string_view flag = argv[i];
    if (flag != "--seconds" && flag != "--from" && flag != "--seed") return false;
    options.one_seed |= flag == "--seed";
    const char* end = argv[i + 1] + std::strlen(argv[i + 1]);
    const auto [stop, error] = std::from_chars(
        argv[i + 1], end, flag == "--seconds" ? options.seconds : options.first_seed);
    if (error != std::errc() || stop != end) return false;
  }
  return argc % 2 == 1;
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  if (!parse(argc, argv, options)) {
    std::cerr << kUsage;
    return 2;
  }
  name_the_seed_at_death();
  const Clock::time_point end = Clock::now() + std::chrono::seconds(options.seconds);
  wary::test::FuzzTally tally;
  std::pair<std::chrono::duration<double>, unsigned> slowest;
  int findings = 0;
  running_seed = options.first_seed;
  do {
    const Clock::time_point start = Clock::now();
    alarm(kHangSeconds);
    try {
      wary::test::fuzz_calls(running_seed, tally, options.one_seed ? &std::cout : nullptr);
    } catch (const std::exception& error) {
      ++findings;
      std::cout << "seed " << running_seed << ": " << error.what() << '\n' << std::flush;
    }
    slowest = std::max(slowest, {Clock::now() - start, running_seed.load()});
    ++running_seed;
  } while (!options.one_seed && findings < kMostFindings && Clock::now() < end);

  for (const auto& [what, count] : tally) std::cout << count << '\t' << what << '\n';
  std::cout << "Seeds " << options.first_seed << " to " << running_seed - 1 << ": " << findings
            << " findings. The slowest, " << slowest.second << ", took " << slowest.first.count()
            << " s.\n";
  return findings == 0 ? 0 : 1;
}
