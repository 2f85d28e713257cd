// What the HTTP front end hands to the parts of the server that answer requests.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "service/base/refusal.h"

namespace wary::http {

struct Request {
  std::string method;                        // "GET" (for HEAD too) or "POST".
  std::string path;                          // Whole, decoded, and without the query.
  std::map<std::string, std::string> query;  // Decoded. Of a repeated name, the first.
  std::string body;                          // Whole and uncompressed.
  std::string media_type;                    // Of the body: in lower case, without parameters.
  // Whether the client has hung up or the server is stopping. Any thread may ask, during the call.
  std::function<bool()> caller_gone = [] { return false; };
};

struct Response {
  int status = 200;
  std::string content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

// Runs on the connection's own thread, so many run at once and one may wait. A Refusal that it
// throws becomes an error in JSON.
using Handler = std::function<Response(const Request&)>;

// A request that has passed the Host, Origin and token checks goes to the route with the longest
// prefix of its path.
struct Route {
  std::string prefix;
  Handler handler;
  bool needs_token = true;
};

// Answers GET of exactly `path`.
Route page_route(const std::string& path, std::function<Response()> page, bool needs_token);

// A refusal that HTTP has a more exact status for than its code would give.
struct Rejection : Refusal {
  Rejection(int exact_status, StatusCode code, const std::string& why)
      : Refusal(code, "", why), status(exact_status) {}

  int status;
  const char* allowed_methods = nullptr;
};

// 404, with a code that tells it from an unknown world.
Rejection unknown_path(const std::string& path, const std::string& hint = "");
// 405. `allowed` is a literal.
Rejection wrong_method(const char* allowed);

// As the Connect protocol writes it: {"code": "not_found", "message": "..."}.
Response error_response(const Refusal& refusal);

}  // namespace wary::http
