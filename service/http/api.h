// Every unary call, as POST /wary.v1.<Service>/<Method> with JSON each way.
#pragma once

#include "service/http/routes.h"

namespace wary {
class Registry;
}

namespace wary::http {

// `registry` outlives it.
Route api_route(Registry& registry);

// Answers GET of exactly `path`.
Route page_route(const std::string& path, std::function<Response()> page, bool needs_token);

}  // namespace wary::http
