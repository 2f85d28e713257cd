#include "geometry/import/input.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "geometry/import/text.h"

namespace wary::importer {

ImportError error_in(const std::filesystem::path& file, std::string_view cause) {
  return ImportError{printable(fmt::format("{}: {}", file.string(), cause))};
}

std::string read_file(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(file, error);
  if (error) fail("cannot be read: {}", error.message());
  if (is_directory(status)) fail("is a folder, not a file");
  if (!is_regular_file(status)) fail("is not a regular file");

  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rbe"), close);
  if (!stream) fail("cannot be read: {}", std::generic_category().message(errno));
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) fail("cannot be read: {}", error.message());
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, stream.get()) != size) fail("cannot be read to its end");
  return bytes;
}

}  // namespace wary::importer
