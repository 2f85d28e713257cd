#include "service/registry/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

namespace wary::log {
namespace {

spdlog::logger& logger() {
  // Never destroyed: gRPC's threads may log while the process exits.
  static spdlog::logger* const instance = [] {
    auto* made =
        new spdlog::logger("wary", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%e%z %^%l%$ %v");
    made->set_level(spdlog::level::warn);
    return made;
  }();
  return *instance;
}

void write(spdlog::level::level_enum level, std::string_view text) {
  logger().log(level, spdlog::string_view_t(text.data(), text.size()));
}

}  // namespace

std::vector<std::string> level_names() { return {"debug", "info", "warn", "error", "off"}; }

void set_level(const std::string& name) { logger().set_level(spdlog::level::from_str(name)); }

void debug(std::string_view text) { write(spdlog::level::debug, text); }
void info(std::string_view text) { write(spdlog::level::info, text); }
void warn(std::string_view text) { write(spdlog::level::warn, text); }
void error(std::string_view text) { write(spdlog::level::err, text); }

}  // namespace wary::log
