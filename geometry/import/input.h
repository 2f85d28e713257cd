// What the readers share: refusing a file, and reading its bytes within bounds.
#pragma once

#include <bit>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "geometry/import/import.h"

namespace wary::importer {

// Throws the cause alone: import_level puts the file's name in front.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) {
  throw ImportError(fmt::format(cause, std::forward<Args>(args)...));
}

// The error that a user sees: one printable line.
ImportError error_in(const std::filesystem::path& file, std::string_view cause);

// Regular files only, since a pipe or a device may never end.
std::string read_file(const std::filesystem::path& file);

// Takes little-endian values from the front of borrowed bytes, and fails at their end.
class ByteReader {
 public:
  // `what` names the bytes in an error, and is borrowed too.
  ByteReader(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

  std::size_t remaining() const { return rest_.size(); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) fail("truncated: {} ends early", what_);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename T>
  T read() {
    static_assert(std::endian::native == std::endian::little);
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

 private:
  std::string_view rest_;
  std::string_view what_;
};

}  // namespace wary::importer
