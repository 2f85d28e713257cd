// The server's log, on standard error. Put a client's text through quote() first.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wary::log {

// From the most talkative to "off".
std::vector<std::string> level_names();

// For the whole process. Until it is called, only warnings and errors show.
void set_level(const std::string& name);

void debug(std::string_view text);
void info(std::string_view text);
void warn(std::string_view text);
void error(std::string_view text);

}  // namespace wary::log
