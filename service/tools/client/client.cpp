#include "service/tools/client/client.h"

#include <chrono>
#include <cstdio>
#include <random>

#include <grpcpp/channel.h>

#include "service/base/timers.h"
#include "service/wire/level_chunks.h"
#include "wary/v1/service.grpc.pb.h"

namespace wary {
namespace {

constexpr std::chrono::seconds kPatience{20};
constexpr std::chrono::minutes kUploadPatience{10};

auto in(std::chrono::seconds wait) { return std::chrono::system_clock::now() + wait; }

const char* unreachable_hint(const grpc::Status& status) {
  for (const char* absence : {"refused", "No such file", "DNS", "unreachable"}) {
    if (status.error_message().find(absence) != std::string::npos) return "`wary serve` starts one";
  }
  if (status.error_message().find("http1") != std::string::npos) {
    return "that is an HTTP address, and this needs the gRPC one";
  }
  return "it has stopped, or the --tls-* flags do not suit it";
}

}  // namespace

struct Client::Connection {
  std::string address;
  std::unique_ptr<v1::Worlds::Stub> worlds;
  std::unique_ptr<v1::Queries::Stub> queries;

  void check(const grpc::Status& status) const {
    switch (status.error_code()) {
      case grpc::OK:
        return;
      case grpc::UNAVAILABLE:
        throw ClientError("no server answers at " + address + "; " + unreachable_hint(status));
      case grpc::UNAUTHENTICATED:
        throw ClientError(address + " needs its token, from --token-file or WARY_TOKEN; it says: " +
                          status.error_message());
      case grpc::DEADLINE_EXCEEDED:
        throw ClientError("the server at " + address + " took too long to answer");
      case grpc::UNIMPLEMENTED:
        throw ClientError("the server at " + address + " is not Wary, or is too old");
      default:
        throw ClientError(address + " says: " + status.error_message());
    }
  }

  template <typename Request, typename Response>
  Response call(grpc::Status (v1::Worlds::Stub::*method)(grpc::ClientContext*, const Request&,
                                                         Response*),
                const Request& request) const {
    grpc::ClientContext context;
    context.set_deadline(in(kPatience));
    Response response;
    check((*worlds.*method)(&context, request, &response));
    return response;
  }
};

Client::Client(const Dial& dial) {
  const std::shared_ptr<grpc::Channel> channel = open_channel(dial);
  connection_ = std::make_unique<Connection>(
      Connection{dial.address, v1::Worlds::NewStub(channel), v1::Queries::NewStub(channel)});
}

Client::~Client() = default;

v1::Level Client::upload_level(const std::string& name, const LevelData& level,
                               const std::function<void(double)>& progress) {
  std::size_t total = 0;
  for (const Mesh& mesh : level.meshes) total += mesh.indices.size();
  for (const Terrain& terrain : level.terrains) total += terrain.heights.size();
  std::size_t sent = 0;

  grpc::ClientContext context;
  context.set_deadline(in(kUploadPatience));
  v1::Level uploaded;
  const auto writer = connection_->worlds->UploadLevel(&context, &uploaded);
  const bool whole = wire::split_level(name, level, [&](const v1::LevelChunk& chunk) {
    if (!writer->Write(chunk)) return false;
    for (const v1::Mesh& mesh : chunk.meshes()) sent += mesh.indices_size();
    for (const v1::Terrain& terrain : chunk.terrains()) sent += terrain.heights_size();
    if (progress) progress(total == 0 ? 1 : static_cast<double>(sent) / total);
    return true;
  });
  if (whole) writer->WritesDone();
  connection_->check(writer->Finish());
  return uploaded;
}

v1::ListLevelsResponse Client::list_levels() {
  return connection_->call(&v1::Worlds::Stub::ListLevels, {});
}

void Client::delete_level(const std::string& name) {
  v1::DeleteLevelRequest request;
  request.set_name(name);
  connection_->call(&v1::Worlds::Stub::DeleteLevel, request);
}

v1::World Client::create_world(const v1::CreateWorldRequest& request) {
  return connection_->call(&v1::Worlds::Stub::CreateWorld, request);
}

void Client::delete_world(const std::string& name) {
  v1::DeleteWorldRequest request;
  request.set_name(name);
  connection_->call(&v1::Worlds::Stub::DeleteWorld, request);
}

void Client::raycast(const v1::RaycastRequest& request, v1::Hits& hits) {
  grpc::ClientContext context;
  context.set_deadline(in(kPatience));
  connection_->check(connection_->queries->Raycast(&context, request, &hits));
}

v1::ServerInfo Client::server_info() {
  return connection_->call(&v1::Worlds::Stub::GetServerInfo, {});
}

// Asynchronous only so that each tick has a time limit: a deadline would span the whole stream.
struct TickStream::Call {
  explicit Call(const Client::Connection& to) : connection(to) {}

  // Waits for the one operation in flight.
  bool completes() {
    void* tag = nullptr;
    bool ok = false;
    if (queue.AsyncNext(&tag, &ok, in(kPatience)) == grpc::CompletionQueue::GOT_EVENT) return ok;
    context.TryCancel();
    queue.Next(&tag, &ok);
    timed_out = true;
    return false;
  }

  grpc::Status finish() {
    grpc::Status status;
    finished = true;
    stream->Finish(&status, this);
    completes();
    return timed_out ? grpc::Status(grpc::DEADLINE_EXCEEDED, "") : status;
  }

  void await() {
    if (completes()) return;
    connection.check(finish());
    throw ClientError("the server at " + connection.address + " ended the stream of ticks");
  }

  const Client::Connection& connection;
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>> stream;
  bool timed_out = false;
  bool finished = false;
};

TickStream::TickStream(Client& client) : call_(std::make_unique<Call>(*client.connection_)) {
  call_->stream =
      client.connection_->worlds->AsyncStreamTicks(&call_->context, &call_->queue, call_.get());
  call_->await();
}

TickStream::~TickStream() {
  if (call_->finished) return;
  call_->context.TryCancel();
  call_->finish();
}

void TickStream::tick(const v1::TickRequest& request, v1::TickResponse& response) {
  call_->stream->Write(request, call_.get());
  call_->await();
  call_->stream->Read(&response, call_.get());
  call_->await();
  if (response.rejected().empty()) return;
  const v1::Rejection& first = response.rejected(0);
  throw ClientError("the server rejected a tick's " + first.field() + ": " + first.reason());
}

ScratchWorld::ScratchWorld(Client& client, const std::string& purpose, const LevelData& level,
                           v1::CreateWorldRequest world)
    : client_(client),
      name_(purpose + "-" + std::to_string(std::random_device()())),
      triangles_(client.upload_level(name_, level).triangles()) {
  try {
    add_world(std::move(world));
  } catch (const ClientError&) {
    remove();
    throw;
  }
}

ScratchWorld::~ScratchWorld() { remove(); }

std::string ScratchWorld::add_world(v1::CreateWorldRequest world) {
  world.set_name(worlds_.empty() ? name_ : name_ + "-" + std::to_string(worlds_.size() + 1));
  world.set_level(name_);
  const Clock::time_point start = Clock::now();
  client_.create_world(world);
  create_seconds_ = seconds_between(start, Clock::now());
  return worlds_.emplace_back(world.name());
}

void ScratchWorld::remove() noexcept {
  try {
    for (const std::string& world : worlds_) client_.delete_world(world);
    client_.delete_level(name_);
  } catch (const ClientError&) {
    std::fprintf(stderr, "Could not delete %s from the server.\n", name_.c_str());
  }
}

}  // namespace wary
