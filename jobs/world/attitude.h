// Who is an enemy of whom.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>

namespace wary {

using Team = std::int32_t;

enum class Attitude : std::uint8_t { kEnemy, kAlly, kNeutral };
inline constexpr std::array kAttitudes{Attitude::kEnemy, Attitude::kAlly, Attitude::kNeutral};

// A set of attitudes.
class Attitudes {
 public:
  constexpr Attitudes() = default;
  constexpr Attitudes(std::initializer_list<Attitude> attitudes) {
    for (const Attitude attitude : attitudes) add(attitude);
  }
  constexpr void add(Attitude attitude) { bits_ |= bit(attitude); }
  constexpr bool has(Attitude attitude) const { return (bits_ & bit(attitude)) != 0; }
  constexpr unsigned size() const { return std::popcount(bits_); }
  bool operator==(const Attitudes&) const = default;

 private:
  static constexpr unsigned bit(Attitude attitude) { return 1U << static_cast<unsigned>(attitude); }

  std::uint8_t bits_ = 0;
};

inline constexpr Attitudes kEveryAttitude{Attitude::kEnemy, Attitude::kAlly, Attitude::kNeutral};

// How `team` regards `toward`. It says nothing of the other way round.
struct Relation {
  Team team = 0;
  Team toward = 0;
  Attitude attitude = Attitude::kEnemy;
};

}  // namespace wary
