#include "tests/e2e/server_support.h"

#include <cstdlib>

#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/support/sync_stream.h>

#include "service/wire/level_chunks.h"

namespace wary::test {
namespace {

using Stream = grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

std::string method_taking(const google::protobuf::Descriptor* request) {
  const auto* file = request->file()->pool()->FindFileByName("wary/v1/service.proto");
  for (int s = 0; s < file->service_count(); ++s) {
    const auto* service = file->service(s);
    for (int m = 0; m < service->method_count(); ++m) {
      if (service->method(m)->input_type() != request) continue;
      return "/" + service->full_name() + "/" + service->method(m)->name();
    }
  }
  throw std::invalid_argument("no method takes " + request->full_name());
}

}  // namespace

// On the wire every call is a stream each way.
struct Call::State {
  std::string method;
  grpc::ClientContext context;
  std::unique_ptr<Stream> stream;
  bool sent_all = false;
  std::optional<grpc::Status> status;
};

Call::Call(const std::shared_ptr<grpc::Channel>& channel, const std::string& method)
    : state_(std::make_unique<State>()) {
  using grpc::internal::RpcMethod;
  state_->method = method;
  state_->context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(2));
  state_->stream.reset(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          channel.get(), {state_->method.c_str(), RpcMethod::BIDI_STREAMING}, &state_->context));
}

Call::~Call() { finish(); }

void Call::send_bytes(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  state_->stream->Write({&slice, 1});
}

void Call::done_sending() {
  if (!std::exchange(state_->sent_all, true)) state_->stream->WritesDone();
}

void Call::cancel() { state_->context.TryCancel(); }

std::optional<std::string> Call::receive_bytes() {
  grpc::ByteBuffer buffer;
  grpc::Slice slice;
  if (!state_->stream->Read(&buffer) || !buffer.DumpToSingleSlice(&slice).ok()) return std::nullopt;
  return std::string(slice.begin(), slice.end());
}

std::string Call::finish() {
  if (!state_->status) {
    done_sending();
    while (receive_bytes()) continue;
    state_->status = state_->stream->Finish();
  }
  const grpc::Status& status = *state_->status;
  if (status.ok()) return "OK";
  return status_name(static_cast<StatusCode>(status.error_code())) + (" " + status.error_message());
}

Connection::Connection(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  channel_ = grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

std::unique_ptr<Call> Connection::send_one(const google::protobuf::Message& request) const {
  auto call = std::make_unique<Call>(channel_, method_taking(request.GetDescriptor()));
  call->send(request);
  call->done_sending();
  return call;
}

v1::Level Connection::upload(const std::string& name, const LevelData& level) const {
  Call call = open("/wary.v1.Worlds/UploadLevel");
  wire::split_level(name, level, [&](const v1::LevelChunk& chunk) {
    call.send(chunk);
    return true;
  });
  call.done_sending();
  v1::Level reply = call.receive<v1::Level>();
  if (call.finish() != "OK") throw std::runtime_error(call.finish());
  return reply;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "wary-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

YardServer::YardServer(const ServerLimits& limits, unsigned threads)
    : server_({{"unix:" + folder_ / "socket", "127.0.0.1:0"}, false, threads, limits}) {
  server_.start();
  client_.emplace(server_.address());
  client_->upload("yard", yard());
  client_->call<v1::World>(Text(R"(
      name: 'w' level: 'yard'
      profiles {name: 'npc' perceptions [{surroundings {}}, {sight {}}]})")
                               .as<v1::CreateWorldRequest>());
}

v1::World YardServer::world() const {
  return client_->call<v1::ListWorldsResponse>(v1::ListWorldsRequest()).worlds().at(0);
}

}  // namespace wary::test
