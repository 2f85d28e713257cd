#include "service/http/errors.h"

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

Response error_response(const Refusal& refusal) {
  return error_response(status_for(refusal.code()), refusal.code(), refusal.what());
}

Response error_response(int status, StatusCode code, std::string_view message) {
  const std::string name =
      code == StatusCode::kCancelled ? "canceled" : absl::AsciiStrToLower(status_name(code));
  Response response{.status = status, .body = R"({"code":")" + name + R"(","message":)"};
  append_json_string(response.body, message);
  response.body += '}';
  if (code == StatusCode::kUnauthenticated) {
    // The second makes a browser ask its user for the token.
    response.headers = {{"WWW-Authenticate", R"(Bearer realm="wary")"},
                        {"WWW-Authenticate", R"(Basic realm="wary: the password is the token")"}};
  }
  return response;
}

Response unknown_path(const std::string& path, const std::string& hint) {
  return error_response(404, StatusCode::kUnimplemented, "nothing is at " + quote(path) + hint);
}

Response wrong_method(const char* allowed) {
  Response response =
      error_response(405, StatusCode::kUnimplemented, std::string("this path takes ") + allowed);
  response.headers = {{"Allow", allowed}};
  return response;
}

}  // namespace wary::http
