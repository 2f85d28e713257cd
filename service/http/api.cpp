#include "service/http/api.h"

#include <google/protobuf/message.h>

#include "service/base/suggestion.h"
#include "service/host/calls.h"
#include "service/http/json.h"

namespace wary::http {
namespace {

constexpr const char* kBinary = "application/proto";  // As in the Connect protocol.

Rejection unknown_call(const std::string& path) {
  if (path == kStreamTicks) {
    return {501, StatusCode::kUnimplemented, "streams need gRPC; use /wary.v1.Worlds/Tick"};
  }
  // The method may be right and its service wrong.
  const std::string method = path.substr(path.rfind('/'));
  std::vector<std::string> names;
  for (const Call& call : unary_calls()) {
    if (std::string_view(call.name).ends_with(method)) {
      return unknown_path(path, did_you_mean(call.name));
    }
    names.emplace_back(call.name);
  }
  return unknown_path(path, suggestion(path, names));
}

std::string binary_request(Registry& registry, const Call& call, const std::string& body) {
  try {
    return json_to_binary(body, *call.new_request()->GetDescriptor());
  } catch (const Refusal&) {
    observe_call(registry, call.name, [] { throw; });  // Counted as any other refusal is.
    throw;
  }
}

Response serve_call(Registry& registry, const Request& request) {
  const Call* call = find_call(request.path);
  if (call == nullptr) throw unknown_call(request.path);
  if (request.method != "POST") throw wrong_method("POST");
  if (request.media_type == kBinary) {
    return {.content_type = kBinary,
            .body = call->run(registry, request.body, request.caller_gone)->SerializeAsString()};
  }
  const std::string bytes = binary_request(registry, *call, request.body);
  return {.body = write_json(*call->run(registry, bytes, request.caller_gone))};
}

}  // namespace

Route api_route(Registry& registry) {
  return {"/wary.v1.",
          [&registry](const Request& request) { return serve_call(registry, request); }};
}

}  // namespace wary::http
