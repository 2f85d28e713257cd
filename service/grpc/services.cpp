// The methods are registered as generated code registers them, but on raw bytes. Parsing here tells
// an unreadable message from the end of a stream, which gRPC's typed streams do not; serialising
// here puts maps in a fixed order.
#include "service/grpc/services.h"

#include <google/protobuf/io/coded_stream.h>
#include <grpc/slice.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <grpcpp/support/sync_stream.h>

#include "service/registry/calls.h"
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

Bytes serialise(const Message& message) {
  const std::size_t size = message.ByteSizeLong();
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

grpc::Status status_of(const std::function<void()>& call) {
  try {
    call();
    return grpc::Status::OK;
  } catch (const Refusal& refusal) {
    return {static_cast<grpc::StatusCode>(refusal.code()), refusal.what()};
  }
}

class RawService : public grpc::Service {
 public:
  RawService(Registry& registry, Admit admit, std::string_view prefix)
      : registry_(registry), admit_(std::move(admit)) {
    for (const Call& call : unary_calls()) {
      const std::string_view name = call.name;
      if (name.starts_with(prefix) && name != kUploadLevel) add_unary(call);
    }
  }

  void add_streams() {
    add_stream(kUploadLevel, &RawService::upload_level);
    add_stream(kStreamTicks, &RawService::stream_ticks);
  }

 private:
  using Method = grpc::internal::RpcServiceMethod;

  void admit(const char* method, const grpc::ServerContext& context) const {
    if (!admit_) return;
    const auto given = context.client_metadata().find("authorization");
    const bool absent = given == context.client_metadata().end();
    try {
      admit_(absent ? "" : std::string_view(given->second.data(), given->second.size()));
    } catch (const Refusal&) {
      observe_call(registry_, method, [] { throw; });
    }
  }

  void upload_level(grpc::ServerContext& context, Stream& stream) {
    observe_call(registry_, kUploadLevel, [&] {
      Registry::Upload upload(registry_);
      v1::LevelChunk chunk;
      for (Bytes bytes; stream.Read(&bytes);) {
        parse(bytes, registry_.limits(), chunk);
        upload.add(chunk);
      }
      // A stream that broke ends like one that finished, and IsCancelled() may learn of it late.
      // Only a write tells for certain, so the level is kept after its reply is written, before the
      // status.
      if (context.IsCancelled()) return;
      upload.finish([&](const v1::Level& level) { return stream.Write(serialise(level)); });
    });
  }

  Bytes tick_or_rejection(Bytes& bytes, v1::TickRequest& request) {
    std::shared_ptr<const v1::TickResponse> reply;
    try {
      request.clear_sequence();  // An unread request must not be answered with the last one's.
      observe_call(registry_, kStreamTicks, [&] {
        parse(bytes, registry_.limits(), request);
        reply = registry_.tick(request);
      });
    } catch (const Refusal& refusal) {
      return serialise(wire::whole_tick_rejection(request.sequence(), refusal));
    }
    return serialise(*reply);
  }

  void stream_ticks(grpc::ServerContext& /*context*/, Stream& stream) {
    v1::TickRequest request;  // Keeps its arrays from tick to tick.
    for (Bytes bytes; stream.Read(&bytes);) {
      if (!stream.Write(tick_or_rejection(bytes, request))) return;
    }
  }

  void add_unary(const Call& call) {
    const auto serve = [this, &call](auto*, grpc::ServerContext* context, const Bytes* request,
                                     Bytes* reply) {
      return status_of([&] {
        admit(call.name, *context);
        grpc::Slice whole;
        if (!request->TrySingleSlice(&whole).ok()) std::ignore = request->DumpToSingleSlice(&whole);
        const std::string_view bytes(reinterpret_cast<const char*>(whole.begin()), whole.size());
        *reply = serialise(*call.run(registry_, bytes, [&] { return context->IsCancelled(); }));
      });
    };
    AddMethod(
        new Method(call.name, Method::NORMAL_RPC,
                   new grpc::internal::RpcMethodHandler<RawService, Bytes, Bytes>(serve, this)));
  }

  // On the wire, a stream of requests with one reply is a stream each way.
  void add_stream(const char* method, void (RawService::*run)(grpc::ServerContext&, Stream&)) {
    const auto serve = [this, method, run](auto*, grpc::ServerContext* context, Stream* stream) {
      return status_of([&] {
        admit(method, *context);
        (this->*run)(*context, *stream);
      });
    };
    AddMethod(new Method(
        method, Method::BIDI_STREAMING,
        new grpc::internal::BidiStreamingHandler<RawService, Bytes, Bytes>(serve, this)));
  }

  Registry& registry_;
  Admit admit_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> make_services(Registry& registry, const Admit& admit) {
  auto worlds = std::make_unique<RawService>(registry, admit, "/wary.v1.Worlds/");
  worlds->add_streams();
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::move(worlds));
  services.push_back(std::make_unique<RawService>(registry, admit, "/wary.v1.Queries/"));
  return services;
}

}  // namespace wary
