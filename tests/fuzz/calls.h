// The structured fuzzer's unit of work: uploads, a world, and ticks and queries, all from one seed.
//
// Two registries get the calls. The second is plain, has another number of threads, and never hears
// of a tick that the first refused, of a retry, or of half the queries. Their replies must match,
// so none of those things changes an answer.
#pragma once

#include <cstdint>
#include <map>
#include <ostream>
#include <string>

namespace wary::test {

// How deep the cases got, such as "moves" or "ticks refused".
using FuzzTally = std::map<std::string, std::uint64_t>;

// Throws std::logic_error for a broken promise. Each request goes to `transcript`, if there is one.
void fuzz_calls(unsigned seed, FuzzTally& tally, std::ostream* transcript = nullptr);

}  // namespace wary::test
