#include "service/registry/calls.h"

#include <array>
#include <chrono>
#include <new>

#include "service/registry/log.h"
#include "service/registry/observer.h"
#include "service/registry/registry.h"

namespace wary {
namespace {

using Message = Call::Message;

template <class Request>
std::unique_ptr<Message> new_request() {
  return std::make_unique<Request>();
}

template <class Reply>
Call::Reply within_limit(Reply reply, const ServerLimits& limits) {
  if (const std::size_t size = reply.ByteSizeLong(); size > limits.max_reply_bytes) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a reply has at most " + std::to_string(limits.max_reply_bytes) +
                      " bytes (--max-reply-bytes), and this one needs " + std::to_string(size));
  }
  return std::make_shared<const Reply>(std::move(reply));
}

template <class Request, auto kMethod>
constexpr Call method(const char* name) {
  return {name, new_request<Request>,
          [](Registry& registry, const Message& request, const CallerGone&) {
            return within_limit((registry.*kMethod)(static_cast<const Request&>(request)),
                                registry.limits());
          }};
}

template <class Request>
constexpr Call query(const char* name) {
  return {name, new_request<Request>,
          [](Registry& registry, const Message& request, const CallerGone&) {
            return within_limit(registry.query(static_cast<const Request&>(request)),
                                registry.limits());
          }};
}

Call::Reply upload_level(Registry& registry, const Message& chunk, const CallerGone& gone) {
  Registry::Upload upload(registry);
  upload.add(static_cast<const v1::LevelChunk&>(chunk));
  return std::make_shared<const v1::Level>(
      upload.finish([&](const v1::Level&) { return !gone || !gone(); }));
}

Call::Reply tick(Registry& registry, const Message& request, const CallerGone&) {
  return registry.tick(static_cast<const v1::TickRequest&>(request));
}

constexpr std::array kCalls{
    Call{kUploadLevel, new_request<v1::LevelChunk>, upload_level},
    method<v1::GetLevelRequest, &Registry::get_level>("/wary.v1.Worlds/GetLevel"),
    method<v1::ListLevelsRequest, &Registry::list_levels>("/wary.v1.Worlds/ListLevels"),
    method<v1::DeleteLevelRequest, &Registry::delete_level>("/wary.v1.Worlds/DeleteLevel"),
    method<v1::CreateWorldRequest, &Registry::create_world>("/wary.v1.Worlds/CreateWorld"),
    method<v1::ListWorldsRequest, &Registry::list_worlds>("/wary.v1.Worlds/ListWorlds"),
    method<v1::DeleteWorldRequest, &Registry::delete_world>("/wary.v1.Worlds/DeleteWorld"),
    Call{"/wary.v1.Worlds/Tick", new_request<v1::TickRequest>, tick},
    query<v1::GetBlackboardsRequest>("/wary.v1.Worlds/GetBlackboards"),
    method<v1::GetServerInfoRequest, &Registry::get_server_info>("/wary.v1.Worlds/GetServerInfo"),
    query<v1::RaycastRequest>("/wary.v1.Queries/Raycast"),
    query<v1::SweepRequest>("/wary.v1.Queries/Sweep"),
    query<v1::FindGroundRequest>("/wary.v1.Queries/FindGround"),
    query<v1::OverlapRequest>("/wary.v1.Queries/Overlap"),
    query<v1::AvoidObstaclesRequest>("/wary.v1.Queries/AvoidObstacles"),
    query<v1::FindClearHeadingRequest>("/wary.v1.Queries/FindClearHeading"),
    query<v1::FindCoverRequest>("/wary.v1.Queries/FindCover"),
    query<v1::PlanFleeRequest>("/wary.v1.Queries/PlanFlee"),
    query<v1::FindPathRequest>("/wary.v1.Queries/FindPath"),
};

// Of the exception in hand.
Refusal current_refusal(const std::string& call) {
  try {
    throw;
  } catch (const Refusal& refusal) {
    log::debug(call + " refused: " + quote(refusal.what()));
    return refusal;
  } catch (const std::bad_alloc&) {
    log::error(call + " ran out of memory");
    return {StatusCode::kResourceExhausted, "", "the server is out of memory"};
  } catch (const std::exception& error) {
    log::error(call + " failed: " + quote(error.what()));
    return {StatusCode::kInternal, "", error.what()};
  }
}

void parse(std::string_view bytes, const ServerLimits& limits, Message& message) {
  if (bytes.size() > limits.max_request_bytes) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a request has at most " + std::to_string(limits.max_request_bytes) +
                      " bytes (--max-request-bytes), not " + std::to_string(bytes.size()));
  }
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw Refusal(StatusCode::kInvalidArgument, "",
                  "the request is not a " + message.GetTypeName() + ", or has text not in UTF-8");
  }
}

}  // namespace

Call::Reply Call::run(Registry& registry, std::string_view request, const CallerGone& gone) const {
  Reply reply;
  observe_call(registry, name, [&] {
    const std::unique_ptr<Message> parsed = new_request();
    parse(request, registry.limits(), *parsed);
    reply = answer(registry, *parsed, gone);
  });
  return reply;
}

Call::Reply Call::run(Registry& registry, const Message& request, const CallerGone& gone) const {
  Reply reply;
  observe_call(registry, name, [&] { reply = answer(registry, request, gone); });
  return reply;
}

std::span<const Call> unary_calls() { return kCalls; }

const Call* find_call(std::string_view name) {
  for (const Call& call : kCalls) {
    if (call.name == name) return &call;
  }
  return nullptr;
}

void observe_call(Registry& registry, const char* call, const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Observer*>& observers = registry.options().observers;
  try {
    work();
  } catch (const std::exception&) {
    const Refusal refusal = current_refusal(call);
    for (Observer* observer : observers) observer->call_refused(call, refusal);
    throw Refusal(refusal);
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  for (Observer* observer : observers) observer->call_answered(call, taken.count());
}

}  // namespace wary
