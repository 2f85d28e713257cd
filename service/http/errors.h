// Errors as the Connect protocol writes them: {"code": "not_found", "message": "..."}.
#pragma once

#include <string_view>

#include "service/base/refusal.h"
#include "service/http/routes.h"

namespace wary::http {

// With the HTTP status that Connect gives the code.
Response error_response(const Refusal& refusal);

// For a fault that HTTP has a more exact status for.
Response error_response(int status, StatusCode code, std::string_view message);

// 404, with a code that tells it from an unknown world.
Response unknown_path(const std::string& path, const std::string& hint = "");

// 405.
Response wrong_method(const char* allowed);

}  // namespace wary::http
