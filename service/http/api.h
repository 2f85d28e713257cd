// Every unary call, as POST /wary.v1.<Service>/<Method> with JSON each way.
#pragma once

#include "service/http/routes.h"

namespace wary {
class Registry;
}

namespace wary::http {

// `registry` outlives it.
Route api_route(Registry& registry);

}  // namespace wary::http
