// The files of page/, and three.js, which the build puts in the program.
#pragma once

#include "service/http/routes.h"

namespace wary::inspector {

// Also answers every path that is nobody's.
http::Response serve_page(const http::Request& request);

// They let the page run its own scripts and reach its own server, and nothing else.
std::vector<std::pair<std::string, std::string>> security_headers();

}  // namespace wary::inspector
