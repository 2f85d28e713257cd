// The server's log, on standard error. Put a client's text through quote() first.
//
// Any thread may log, and none ever waits for the reader: a thread of the log's own does the
// writing. Lines that come too fast, or that nobody reads, are dropped and counted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wary::log {

// From the most talkative to "off".
std::vector<std::string> level_names();
// "text" and "json".
std::vector<std::string> format_names();

// For the whole process. Until they are called, only warnings and errors show, as text.
void set_level(const std::string& name);
void set_format(const std::string& name);

// Each level has an allowance of its own, so that chatter cannot crowd out an error.
void debug(std::string_view text);
void info(std::string_view text);
void warn(std::string_view text);
void error(std::string_view text);

// An info line that no client can cause, such as the server's address. It needs no allowance.
void notice(std::string_view text);

// Waits until all has been written, or for a second. The process does this as it exits.
void flush();

std::uint64_t dropped_lines();

}  // namespace wary::log
