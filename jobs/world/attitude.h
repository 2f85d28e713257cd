// Who is an enemy of whom.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <utility>

namespace wary {

using Team = std::int32_t;

enum class Attitude : std::uint8_t { kEnemy, kAlly, kNeutral };

// A set of attitudes.
class Attitudes {
 public:
  constexpr Attitudes() = default;
  constexpr Attitudes(std::initializer_list<Attitude> attitudes) {
    for (const Attitude attitude : attitudes) add(attitude);
  }
  constexpr void add(Attitude attitude) { bits_ |= bit(attitude); }
  constexpr bool has(Attitude attitude) const { return (bits_ & bit(attitude)) != 0; }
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

// Different teams are enemies and one team is allies, unless a relation says otherwise.
class Relations {
 public:
  static constexpr std::size_t kMost = 65'536;

  // False when that would make more than kMost.
  bool set(const Relation& relation) {
    const std::pair pair{relation.team, relation.toward};
    if (exceptions_.size() == kMost && !exceptions_.contains(pair)) return false;
    exceptions_[pair] = relation.attitude;
    return true;
  }

  std::size_t size() const { return exceptions_.size(); }

  Attitude of(Team team, Team toward) const {
    const auto exception = exceptions_.find({team, toward});
    if (exception != exceptions_.end()) return exception->second;
    return team == toward ? Attitude::kAlly : Attitude::kEnemy;
  }

 private:
  std::map<std::pair<Team, Team>, Attitude> exceptions_;
};

}  // namespace wary
