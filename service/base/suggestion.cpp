#include "service/base/suggestion.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace wary {
namespace {

constexpr std::size_t kMostLetters = 64;

std::string folded(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name.substr(0, kMostLetters)) {
    if (c != '_' && c != '-') letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

// Letters to add, drop, change, or swap with their neighbour.
std::size_t edits_between(const std::string& a, const std::string& b) {
  std::vector<std::size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view given, const std::vector<std::string>& names) {
  const std::string typed = folded(given);
  const std::size_t near = std::min<std::size_t>((typed.size() + 1) / 3, 3);
  std::size_t least = near + 1;
  std::string best;
  for (const std::string& name : names) {
    const std::string letters = folded(name);
    std::size_t edits = edits_between(typed, letters);
    // Such as "pos" for "position", or "enemy" for "ATTITUDE_ENEMY".
    if (typed.size() >= 3 && (letters.starts_with(typed) || letters.ends_with(typed))) {
      edits = std::min(edits, near);
    }
    if (edits < least) {
      least = edits;
      best = name;
    }
  }
  return best;
}

std::string suggestion(std::string_view given, const std::vector<std::string>& names) {
  if (const std::string best = nearest(given, names); !best.empty()) return did_you_mean(best);
  std::string all;
  for (const std::string& name : names) all += (all.empty() ? "; there are " : ", ") + name;
  return all;
}

}  // namespace wary
