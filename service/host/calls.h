// Every call of one request and one reply, for any front end. gRPC, HTTP and replay share this
// table, and so the same checks, limits and observers.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "service/host/admission.h"

namespace google::protobuf {
class Message;
}

namespace wary {

class Registry;

struct Call {
  using Message = google::protobuf::Message;
  using Reply = std::shared_ptr<const Message>;  // A tick's is shared with its world.

  using Pieces = std::span<const std::string_view>;
  // Returns once the client has taken the reply, which counts against its world until then.
  using Deliver = std::function<void(const Message& reply)>;

  // These throw Refusal and nothing else. Any number of threads may call them at once.

  // For a client's request, in protobuf's binary encoding. What parsing it would take is weighed
  // and accounted for first.
  Reply run(Registry& registry, std::string_view request, const CallerGone& gone = {}) const;
  // The same for one that came in pieces.
  void serve(Registry& registry, Pieces request, const CallerGone& gone,
             const Deliver& deliver) const;
  // For one made by new_request().
  Reply run(Registry& registry, const Message& request, const CallerGone& gone = {}) const;

  const char* name;  // Such as "/wary.v1.Worlds/Tick".
  std::unique_ptr<Message> (*new_request)();
  Reply (*answer)(Registry&, const Message&, const CallerGone&);  // Use run().
};

// Here UploadLevel takes a whole level as one chunk.
std::span<const Call> unary_calls();
// Null for an unknown name.
const Call* find_call(std::string_view name);

inline constexpr const char* kUploadLevel = "/wary.v1.Worlds/UploadLevel";
inline constexpr const char* kStreamTicks = "/wary.v1.Worlds/StreamTicks";

// One tick of a stream. Where Tick would fail, the reply is a whole_tick rejection.
void serve_streamed_tick(Registry& registry, Call::Pieces request, const CallerGone& gone,
                         const Call::Deliver& deliver);

// Does `work` as one call named `call`, or one tick of a stream: the registry's observers hear how
// it ended, and whatever it throws comes out as a Refusal.
void observe_call(Registry& registry, const char* call, const std::function<void()>& work);

}  // namespace wary
