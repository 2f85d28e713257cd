#include "service/tools/cli/output_file.h"

#include <filesystem>
#include <system_error>

#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include "service/tools/cli/command.h"

namespace wary {

void check_output(const std::string& path, std::string_view extension, const std::string& input,
                  std::string_view flag) {
  namespace fs = std::filesystem;
  const fs::path file = path;
  if (strcasecmp(file.extension().c_str(), std::string(extension).c_str()) != 0) {
    throw UsageError(fmt::format("{} must end in {}, unlike \"{}\"", flag, extension, path));
  }
  std::error_code absent;
  if (fs::equivalent(file, input, absent)) {
    throw UsageError(fmt::format("{} would overwrite the level, {}", flag, input));
  }
  const fs::path needed = fs::exists(file, absent) ? file : fs::absolute(file).parent_path();
  if (access(needed.c_str(), W_OK) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
}

}  // namespace wary
