// Keeps the names of one list of a level apart.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

namespace wary::importer {

// A name that is made up here is never one that a file uses.
class Names {
 public:
  void reserve(const std::string& name) { in_files_.insert(name); }

  // Adds _2, _3 and so on to a name that is taken. Returns whether it did.
  bool claim(std::string& name) {
    if (taken_.insert(name).second) return false;
    const std::string stem = name;
    std::size_t& repeats = repeats_[stem];
    do {
      name = fmt::format("{}_{}", stem, ++repeats + 1);
    } while (in_files_.contains(name) || !taken_.insert(name).second);
    return true;
  }

 private:
  std::unordered_set<std::string> in_files_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, std::size_t> repeats_;
};

}  // namespace wary::importer
