#include "service/http/routes.h"

#include <absl/strings/ascii.h>

#include "service/base/text.h"

namespace wary::http {
namespace {

int status_for(StatusCode code) {
  switch (code) {
    case StatusCode::kInvalidArgument:
    case StatusCode::kFailedPrecondition:
      return 400;
    case StatusCode::kUnauthenticated:
      return 401;
    case StatusCode::kPermissionDenied:
      return 403;
    case StatusCode::kNotFound:
      return 404;
    case StatusCode::kAlreadyExists:
      return 409;
    case StatusCode::kResourceExhausted:
      return 429;
    case StatusCode::kCancelled:
      return 499;
    case StatusCode::kUnimplemented:
      return 501;
    case StatusCode::kUnavailable:
      return 503;
    case StatusCode::kDeadlineExceeded:
      return 504;
    case StatusCode::kInternal:
      break;
  }
  return 500;
}

}  // namespace

Route page_route(const std::string& path, std::function<Response()> page, bool needs_token) {
  const auto handler = [path, page = std::move(page)](const Request& request) {
    if (request.path != path) throw unknown_path(request.path);
    if (request.method != "GET") throw wrong_method("GET");
    return page();
  };
  return {path, handler, needs_token};
}

Rejection unknown_path(const std::string& path, const std::string& hint) {
  return {404, StatusCode::kUnimplemented, "nothing is at " + quote(path) + hint};
}

Rejection wrong_method(const char* allowed) {
  Rejection rejection(405, StatusCode::kUnimplemented, std::string("this path takes ") + allowed);
  rejection.allowed_methods = allowed;
  return rejection;
}

Response error_response(const Refusal& refusal) {
  const StatusCode code = refusal.code();
  const std::string name =
      code == StatusCode::kCancelled ? "canceled" : absl::AsciiStrToLower(status_name(code));
  Response response{.status = status_for(code), .body = R"({"code":")" + name + R"(","message":)"};
  append_json_string(response.body, refusal.what());
  response.body += '}';
  if (const auto* exact = dynamic_cast<const Rejection*>(&refusal)) {
    response.status = exact->status;
    if (exact->allowed_methods != nullptr) response.headers = {{"Allow", exact->allowed_methods}};
  }
  if (code == StatusCode::kUnauthenticated) {
    // The second makes a browser ask its user for the token.
    response.headers = {{"WWW-Authenticate", R"(Bearer realm="wary")"},
                        {"WWW-Authenticate", R"(Basic realm="wary: the password is the token")"}};
  }
  return response;
}

}  // namespace wary::http
