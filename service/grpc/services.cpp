// Every method is served as a stream of raw bytes each way, which is what each is on the wire. So a
// call is counted and admitted before its request is read, a request is weighed before it is
// parsed, and a client that does not read can be timed out. Serialising here puts maps in a fixed
// order.
#include "service/grpc/services.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <grpc/slice.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "service/base/log.h"
#include "service/host/calls.h"
#include "service/host/registry.h"
#include "service/net/token.h"

namespace wary {
namespace {

using Bytes = grpc::ByteBuffer;
using Stream = grpc::ServerReaderWriter<Bytes, Bytes>;

// A reply this small fits any client's window, so it can leave together with its status.
constexpr std::size_t kSmallReply = 16 << 10;

Bytes serialise(const Call::Message& message) {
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

// One call's messages.
class CallStream {
 public:
  CallStream(Registry& registry, grpc::ServerContext& context, Stream& stream)
      : registry_(registry), context_(context), stream_(stream) {}

  // Waits for as long as the client likes. False at the end of its messages.
  bool read() {
    release();
    Bytes bytes;
    if (!stream_.Read(&bytes) || !bytes.Dump(&slices_).ok()) return false;
    for (const grpc::Slice& slice : slices_) {
      pieces_.emplace_back(reinterpret_cast<const char*>(slice.begin()), slice.size());
    }
    return true;
  }
  bool read_soon() {
    const Timeout timeout = unless_stalled();
    return read();
  }
  // The one request of a unary call. Throws Refusal.
  void read_only_one() {
    const Timeout timeout = unless_stalled();
    if (!read()) throw Refusal(StatusCode::kInvalidArgument, "", "no request came");
    if (Bytes second; stream_.Read(&second)) {
      throw Refusal(StatusCode::kInvalidArgument, "", "this call takes one request, and more came");
    }
    if (stalled_) throw caller_has_gone();
  }
  // Until the next read or write.
  Call::Pieces request() const { return pieces_; }

  bool write(const Call::Message& reply, bool is_last = false) {
    release();
    const Bytes bytes = serialise(reply);
    grpc::WriteOptions options;
    if (is_last && bytes.Length() <= kSmallReply)
      return stream_.Write(bytes, options.set_last_message());
    const Timeout timeout = unless_stalled();
    return stream_.Write(bytes);
  }

  CallerGone gone() const {
    return [this] { return context_.IsCancelled(); };
  }

 private:
  void release() {
    pieces_.clear();
    slices_.clear();
  }

  Timeout unless_stalled() {
    return {registry_.timers(), registry_.limits().max_stall_seconds, [this] {
              log::warn("a call was cancelled: its client has stalled (--max-stall-seconds)");
              stalled_ = true;
              context_.TryCancel();
            }};
  }

  Registry& registry_;
  grpc::ServerContext& context_;
  Stream& stream_;
  std::atomic<bool> stalled_ = false;
  std::vector<grpc::Slice> slices_;
  std::vector<std::string_view> pieces_;
};

// What the two services share.
struct Shared {
  Shared(Registry& served, const Token& asked) : registry(served), token(asked) {}

  Registry& registry;
  const Token& token;
  std::atomic<std::uint32_t> calls = 0;  // In hand.
  std::atomic<std::uint32_t> streams = 0;
};

void answer_once(const Call& call, Registry& registry, CallStream& stream) {
  try {
    stream.read_only_one();
  } catch (const Refusal&) {
    observe_call(registry, call.name, [] { throw; });
  }
  call.serve(registry, stream.request(), stream.gone(),
             [&](const Call::Message& reply) { stream.write(reply, true); });
}

void upload_level(Registry& registry, CallStream& stream) {
  observe_call(registry, kUploadLevel, [&] {
    Registry::Upload upload(registry);
    while (stream.read_soon()) upload.add(stream.request());
    // A stream that broke ends like one that finished, and IsCancelled() may learn of it late. Only
    // a write tells for certain, so the level is kept after its reply is written, before the
    // status.
    if (stream.gone()()) throw Refusal(StatusCode::kCancelled, "", "the upload was cancelled");
    upload.finish([&](const v1::Level& level) { return stream.write(level); });
  });
}

void stream_ticks(Registry& registry, CallStream& stream) {
  bool is_open = true;
  const CallerGone gone = stream.gone();
  const Call::Deliver deliver = [&](const Call::Message& reply) { is_open = stream.write(reply); };
  while (is_open && stream.read()) serve_streamed_tick(registry, stream.request(), gone, deliver);
}

class RawService : public grpc::Service {
 public:
  using Serve = std::function<void(Registry&, CallStream&)>;

  RawService(std::shared_ptr<Shared> shared, std::string_view prefix) : shared_(std::move(shared)) {
    for (const Call& call : unary_calls()) {
      const std::string_view name = call.name;
      if (!name.starts_with(prefix) || name == kUploadLevel) continue;
      add(call.name,
          [&call](Registry& registry, CallStream& stream) { answer_once(call, registry, stream); });
    }
  }

  void add(const char* method, const Serve& serve) {
    using Method = grpc::internal::RpcServiceMethod;
    using Handler = grpc::internal::BidiStreamingHandler<RawService, Bytes, Bytes>;
    const auto handle = [this, method, serve](auto*, grpc::ServerContext* context, Stream* stream) {
      try {
        std::optional<QueuePlace> place;
        let_in(method, *context, place);
        CallStream call(shared_->registry, *context, *stream);
        serve(shared_->registry, call);
        return grpc::Status::OK;
      } catch (const Refusal& refusal) {
        return grpc::Status(static_cast<grpc::StatusCode>(refusal.code()), refusal.what());
      } catch (const std::bad_alloc&) {
        return grpc::Status(grpc::StatusCode::RESOURCE_EXHAUSTED, "the server is out of memory");
      }
    };
    AddMethod(new Method(method, Method::BIDI_STREAMING, new Handler(handle, this)));
  }

 private:
  void let_in(const char* method, const grpc::ServerContext& context,
              std::optional<QueuePlace>& place) {
    const ServerLimits& limits = shared_->registry.limits();
    try {
      const auto given = context.client_metadata().find("authorization");
      const bool absent = given == context.client_metadata().end();
      shared_->token.check(absent ? ""
                                  : std::string_view(given->second.data(), given->second.size()));
      if (std::string_view(method) == kStreamTicks) {
        place.emplace(shared_->streams, limits.max_streams, "streams", "--max-streams");
      } else {
        place.emplace(shared_->calls, limits.max_calls, "calls", "--max-calls");
      }
    } catch (const Refusal&) {
      observe_call(shared_->registry, method, [] { throw; });
    }
  }

  std::shared_ptr<Shared> shared_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> make_services(Registry& registry, const Token& token) {
  const auto shared = std::make_shared<Shared>(registry, token);
  auto worlds = std::make_unique<RawService>(shared, "/wary.v1.Worlds/");
  worlds->add(kUploadLevel, upload_level);
  worlds->add(kStreamTicks, stream_ticks);
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::move(worlds));
  services.push_back(std::make_unique<RawService>(shared, "/wary.v1.Queries/"));
  return services;
}

}  // namespace wary
