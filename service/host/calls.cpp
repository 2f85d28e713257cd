#include "service/host/calls.h"

#include <array>
#include <chrono>
#include <new>

#include "service/base/log.h"
#include "service/host/observer.h"
#include "service/host/registry.h"
#include "service/wire/rejections.h"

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
          [](Registry& registry, const Message& request, const CallerGone& gone) {
            return within_limit(registry.query(static_cast<const Request&>(request), gone),
                                registry.limits());
          }};
}

Call::Reply upload_level(Registry& registry, const Message& chunk, const CallerGone& gone) {
  Registry::Upload upload(registry);
  upload.add(static_cast<const v1::LevelChunk&>(chunk));
  return std::make_shared<const v1::Level>(
      upload.finish([&](const v1::Level&) { return !gone || !gone(); }));
}

Call::Reply create_world(Registry& registry, const Message& request, const CallerGone& gone) {
  return within_limit(
      registry.create_world(static_cast<const v1::CreateWorldRequest&>(request), gone),
      registry.limits());
}

Call::Reply tick(Registry& registry, const Message& request, const CallerGone& gone) {
  return registry.tick(static_cast<const v1::TickRequest&>(request), gone);
}

constexpr std::array kCalls{
    Call{kUploadLevel, new_request<v1::LevelChunk>, upload_level},
    method<v1::GetLevelRequest, &Registry::get_level>("/wary.v1.Worlds/GetLevel"),
    method<v1::ListLevelsRequest, &Registry::list_levels>("/wary.v1.Worlds/ListLevels"),
    method<v1::DeleteLevelRequest, &Registry::delete_level>("/wary.v1.Worlds/DeleteLevel"),
    Call{"/wary.v1.Worlds/CreateWorld", new_request<v1::CreateWorldRequest>, create_world},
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
    query<v1::FindPositionsRequest>("/wary.v1.Queries/FindPositions"),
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

// One request, from its bytes to its reply.
struct Exchange {
  void answer(const Call& call, Registry& registry, Call::Pieces request, const CallerGone& gone) {
    std::unique_ptr<Message> parsed = call.new_request();
    const wire::Weight weight = wire::weigh(request, *parsed->GetDescriptor(), registry.limits());
    sequence = weight.sequence;
    admission.emplace(registry, weight);
    if (call.answer == tick) {  // Its world parses it, into arrays that it keeps.
      reply = registry.tick(request, weight, gone);
    } else {
      wire::parse(request, *parsed);
      reply = call.answer(registry, *parsed, gone);
    }
  }

  void deliver(const Call::Deliver& send) {
    admission->hold_only(2 * reply->ByteSizeLong());  // The message, and its bytes.
    send(*reply);
  }

  std::uint64_t sequence = 0;
  std::optional<Registry::Admission> admission;
  Call::Reply reply;
};

}  // namespace

Call::Reply Call::run(Registry& registry, std::string_view request, const CallerGone& gone) const {
  Exchange exchange;
  observe_call(registry, name, [&] { exchange.answer(*this, registry, {&request, 1}, gone); });
  return exchange.reply;
}

void Call::serve(Registry& registry, Pieces request, const CallerGone& gone,
                 const Deliver& deliver) const {
  Exchange exchange;
  observe_call(registry, name, [&] { exchange.answer(*this, registry, request, gone); });
  exchange.deliver(deliver);
}

void serve_streamed_tick(Registry& registry, Call::Pieces request, const CallerGone& gone,
                         const Call::Deliver& deliver) {
  constexpr Call kCall{kStreamTicks, new_request<v1::TickRequest>, tick};
  Exchange exchange;
  try {
    observe_call(registry, kCall.name, [&] { exchange.answer(kCall, registry, request, gone); });
  } catch (const Refusal& refusal) {
    exchange.admission.reset();
    return deliver(wire::whole_tick_rejection(exchange.sequence, refusal));
  }
  exchange.deliver(deliver);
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
