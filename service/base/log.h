// The server's log, on standard error. Put a client's text through quote() first.
//
// Any thread may log, and none ever waits for the reader: spdlog's thread does the
// writing. Lines that come too fast, or that nobody reads, are dropped and counted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wary::log {

// For the whole process, before its first line. Until then, only warnings and errors show, as text.
void set_level(const std::string& name);   // debug, info, warn, error or off.
void set_format(const std::string& name);  // text or json.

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
