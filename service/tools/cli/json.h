// The one object that a command prints for --json. The JSON library stays behind this header.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "geometry/frame.h"

namespace wary {

// Keys keep the order in which they were set.
class Json {
 public:
  Json();
  Json(Json&& other) noexcept;
  ~Json();

  template <std::integral Whole>
  Json& set(const char* key, Whole value) {
    return set_count(key, value);
  }
  Json& set(const char* key, bool value);
  Json& set(const char* key, double value);  // To seven digits.
  Json& set(const char* key, const std::string& value);
  Json& set(const char* key, const char* value) = delete;  // It would become `true`.
  Json& set(const char* key, const std::vector<std::string>& values);
  Json& set(const char* key, const std::vector<Json>& objects);
  Json& set(const char* key, const Json& object);
  Json& set(const char* key, const Frame& frame);
  // As "min" and "max": arrays of three, or null for an empty box.
  Json& set_bounds(const Box& box);

  // One line, on standard output.
  void print() const;

 private:
  struct Object;

  Json& set_count(const char* key, std::uint64_t value);

  std::unique_ptr<Object> object_;
};

}  // namespace wary
