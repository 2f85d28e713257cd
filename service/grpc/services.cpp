// The methods are registered as generated code registers them, but on raw bytes. Parsing here tells
// an unreadable message from the end of a stream, which gRPC's typed streams do not; serialising
// here puts maps in a fixed order.
#include "service/grpc/services.h"

#include <new>

#include <google/protobuf/io/coded_stream.h>
#include <grpc/slice.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <grpcpp/support/sync_stream.h>

#include "service/registry/log.h"
#include "service/registry/registry.h"
#include "service/wire/rejections.h"

namespace wary {
namespace {

using Bytes = grpc::ByteBuffer;
using Stream = grpc::ServerReaderWriter<Bytes, Bytes>;
using Message = google::protobuf::MessageLite;

void parse(Bytes& bytes, const ServerLimits& limits, Message& message) {
  if (bytes.Length() > limits.max_request_bytes) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a request has at most " + std::to_string(limits.max_request_bytes) +
                      " bytes (--max-request-bytes), not " + std::to_string(bytes.Length()));
  }
  grpc::ProtoBufferReader reader(&bytes);
  if (!reader.status().ok() || !message.ParseFromZeroCopyStream(&reader)) {
    throw Refusal(StatusCode::kInvalidArgument, "",
                  "the request is not a " + message.GetTypeName() + ", or has text not in UTF-8");
  }
}

Bytes serialise(const Message& message, const ServerLimits& limits) {
  const std::size_t size = message.ByteSizeLong();
  if (size > limits.max_reply_bytes) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a reply has at most " + std::to_string(limits.max_reply_bytes) +
                      " bytes (--max-reply-bytes), and this one needs " + std::to_string(size));
  }
  grpc_slice slice = grpc_slice_malloc(size);
  {
    google::protobuf::io::ArrayOutputStream array(GRPC_SLICE_START_PTR(slice), size);
    google::protobuf::io::CodedOutputStream stream(&array);
    stream.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&stream);
  }
  const grpc::Slice owner(slice, grpc::Slice::STEAL_REF);
  return {&owner, 1};
}

template <class Reply>
Bytes serialise(const std::shared_ptr<Reply>& message, const ServerLimits& limits) {
  return serialise(*message, limits);
}

grpc::Status status_of(const char* method, const std::function<void()>& call) {
  try {
    call();
    return grpc::Status::OK;
  } catch (const Refusal& refusal) {
    log::debug(std::string(method) + " refused: " + quote(refusal.what()));
    return {static_cast<grpc::StatusCode>(refusal.code()), refusal.what()};
  } catch (const std::bad_alloc&) {
    log::error(std::string(method) + " ran out of memory");
    return {grpc::StatusCode::RESOURCE_EXHAUSTED, "the server is out of memory"};
  } catch (const std::exception& error) {
    log::error(std::string(method) + " failed: " + quote(error.what()));
    return {grpc::StatusCode::INTERNAL, error.what()};
  }
}

void upload_level(Registry& registry, grpc::ServerContext& context, Stream& stream) {
  Registry::Upload upload(registry);
  v1::LevelChunk chunk;
  for (Bytes bytes; stream.Read(&bytes);) {
    parse(bytes, registry.limits(), chunk);
    upload.add(chunk);
  }
  // A stream that broke ends like one that finished, and IsCancelled() may learn of it late. Only a
  // write tells for certain, so the level is kept after its reply is written, before the status.
  if (context.IsCancelled()) return;
  upload.finish(
      [&](const v1::Level& level) { return stream.Write(serialise(level, registry.limits())); });
}

Bytes tick_or_rejection(Registry& registry, Bytes& bytes, v1::TickRequest& request) {
  const ServerLimits& limits = registry.limits();
  std::shared_ptr<const v1::TickResponse> reply;
  try {
    request.clear_sequence();  // An unread request must not be answered with the last one's.
    parse(bytes, limits, request);
    reply = registry.tick(request);
  } catch (const Refusal& refusal) {
    return serialise(wire::whole_tick_rejection(request.sequence(), refusal), limits);
  }
  return serialise(reply, limits);
}

void stream_ticks(Registry& registry, grpc::ServerContext& /*context*/, Stream& stream) {
  v1::TickRequest request;  // Keeps its arrays from tick to tick.
  for (Bytes bytes; stream.Read(&bytes);) {
    if (!stream.Write(tick_or_rejection(registry, bytes, request))) return;
  }
}

class RawService : public grpc::Service {
 public:
  explicit RawService(Registry& registry) : registry_(registry) {}

  template <class Request, class Reply>
  void add_unary(const char* method, Reply (Registry::*call)(const Request&)) {
    add_raw_unary(method, [this, call](Bytes& bytes) {
      Request request;
      parse(bytes, registry_.limits(), request);
      return serialise((registry_.*call)(request), registry_.limits());
    });
  }

  template <class Request>
  void add_query(const char* method) {
    add_unary(method, &Registry::query<Request>);
  }

  // On the wire, a stream of requests with one reply is a stream each way.
  void add_stream(const char* method, void (*serve)(Registry&, grpc::ServerContext&, Stream&)) {
    add(method, Method::BIDI_STREAMING,
        new grpc::internal::BidiStreamingHandler<RawService, Bytes, Bytes>(
            [this, method, serve](auto*, grpc::ServerContext* context, Stream* stream) {
              return status_of(method, [&] { serve(registry_, *context, *stream); });
            },
            this));
  }

 private:
  using Method = grpc::internal::RpcServiceMethod;

  // The service owns `handler`.
  void add(const char* method, Method::RpcType type, grpc::internal::MethodHandler* handler) {
    AddMethod(new Method(method, type, handler));
  }

  void add_raw_unary(const char* method, const std::function<Bytes(Bytes&)>& call) {
    add(method, Method::NORMAL_RPC,
        new grpc::internal::RpcMethodHandler<RawService, Bytes, Bytes>(
            [method, call](auto*, auto*, const Bytes* request, Bytes* reply) {
              Bytes readable = *request;  // Shares its slices.
              return status_of(method, [&] { *reply = call(readable); });
            },
            this));
  }

  Registry& registry_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> make_services(Registry& registry) {
  auto worlds = std::make_unique<RawService>(registry);
  worlds->add_stream("/wary.v1.Worlds/UploadLevel", upload_level);
  worlds->add_unary("/wary.v1.Worlds/GetLevel", &Registry::get_level);
  worlds->add_unary("/wary.v1.Worlds/ListLevels", &Registry::list_levels);
  worlds->add_unary("/wary.v1.Worlds/DeleteLevel", &Registry::delete_level);
  worlds->add_unary("/wary.v1.Worlds/CreateWorld", &Registry::create_world);
  worlds->add_unary("/wary.v1.Worlds/ListWorlds", &Registry::list_worlds);
  worlds->add_unary("/wary.v1.Worlds/DeleteWorld", &Registry::delete_world);
  worlds->add_unary("/wary.v1.Worlds/Tick", &Registry::tick);
  worlds->add_stream("/wary.v1.Worlds/StreamTicks", stream_ticks);
  worlds->add_query<v1::GetBlackboardsRequest>("/wary.v1.Worlds/GetBlackboards");
  worlds->add_unary("/wary.v1.Worlds/GetServerInfo", &Registry::get_server_info);

  auto queries = std::make_unique<RawService>(registry);
  queries->add_query<v1::RaycastRequest>("/wary.v1.Queries/Raycast");
  queries->add_query<v1::SweepRequest>("/wary.v1.Queries/Sweep");
  queries->add_query<v1::FindGroundRequest>("/wary.v1.Queries/FindGround");
  queries->add_query<v1::OverlapRequest>("/wary.v1.Queries/Overlap");
  queries->add_query<v1::AvoidObstaclesRequest>("/wary.v1.Queries/AvoidObstacles");
  queries->add_query<v1::FindClearHeadingRequest>("/wary.v1.Queries/FindClearHeading");
  queries->add_query<v1::FindCoverRequest>("/wary.v1.Queries/FindCover");
  queries->add_query<v1::PlanFleeRequest>("/wary.v1.Queries/PlanFlee");
  queries->add_query<v1::FindPathRequest>("/wary.v1.Queries/FindPath");

  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::move(worlds));
  services.push_back(std::move(queries));
  return services;
}

}  // namespace wary
