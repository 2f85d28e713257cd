#include "service/grpc/server.h"

#include <chrono>
#include <list>
#include <mutex>

#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/stat.h>

#include "service/grpc/listener.h"
#include "service/grpc/services.h"
#include "service/registry/log.h"
#include "service/registry/registry.h"

namespace wary {
namespace {

constexpr std::chrono::seconds kDrainTime{1};

// Every open call has a thread. Past this many, gRPC refuses calls.
int most_call_threads(const ServerLimits& limits) { return 4 * limits.max_worlds + 256; }

void set_up_libraries() {
  // Never undone: after a large message, shutting gRPC down can wait ten seconds for a poller.
  grpc_init();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // A client can make either library complain at will, and hears of it in its own status.
  gpr_set_log_function(
      [](gpr_log_func_args* line) { log::debug("grpc: " + quote(line->message)); });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& text) {
        (level == google::protobuf::LOGLEVEL_FATAL ? log::error : log::debug)(quote(text));
      });
}

void configure(grpc::ServerBuilder& builder, const ServerLimits& limits) {
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Our own check comes first, and names the flag. gRPC's ends the call, so it is the last resort.
  builder.SetMaxReceiveMessageSize(8 * limits.max_request_bytes);
  // A tick or a batch of rays arrives in a few frames, without waiting for window updates.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 4 << 20);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 4 << 20);
  // Idle threads are kept, so that a few clients at once do not start one for each call.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(most_call_threads(limits)));
}

// A Unix socket takes its mode from the umask: only this user may connect.
std::unique_ptr<grpc::Server> start_privately(grpc::ServerBuilder& builder) {
  const mode_t mask = umask(0077);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  umask(mask);
  return server;
}

void log_configuration(Registry& registry) {
  const v1::ServerInfo info = registry.get_server_info({});
  std::string text = "wary " + info.version() + ": --threads " + std::to_string(info.threads());
  for_each_limit(registry.limits(), [&](const LimitInfo& limit, double value) {
    text += " " + limit.flag() + " " + number_text(value);
  });
  log::info(text);
}

const ServerLimits& checked(const ServerLimits& limits) {
  for_each_limit(limits, [](const LimitInfo& limit, double value) {
    if (value >= limit.least && value <= limit.most) return;
    throw std::runtime_error(limit.flag() + " must be from " + number_text(limit.least) + " to " +
                             number_text(limit.most));
  });
  return limits;
}

}  // namespace

struct Server::State {
  explicit State(const ServerOptions& options)
      : registry(checked(options.limits), options.threads) {}

  Registry registry;
  std::list<Listener> listeners;
  std::vector<std::string> addresses;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<grpc::Server> server;
};

Server::Server(const ServerOptions& options) : state_(std::make_unique<State>(options)) {
  if (options.listen.empty()) throw std::runtime_error("there is no address to listen on");
  for (const std::string& address : options.listen) {
    state_->listeners.emplace_back(address, options.allow_remote);
  }
  log_configuration(state_->registry);
}

Server::~Server() { stop(); }

void Server::add_world(const std::string& name, const LevelData& level) {
  state_->registry.add_level(name, level);
  v1::CreateWorldRequest request;
  request.set_name(name);
  request.set_level(name);
  state_->registry.create_world(request);
}

void Server::start() {
  static std::once_flag once;
  std::call_once(once, set_up_libraries);

  grpc::ServerBuilder builder;
  configure(builder, state_->registry.limits());
  state_->services = make_services(state_->registry);
  for (const auto& service : state_->services) builder.RegisterService(service.get());
  std::vector<int> ports(state_->listeners.size());
  int* port = ports.data();
  for (const Listener& listener : state_->listeners) {
    builder.AddListeningPort(listener.address(), grpc::InsecureServerCredentials(), port++);
  }
  state_->server = start_privately(builder);
  if (!state_->server) {
    throw std::runtime_error("cannot listen on every address; --log-level debug shows why");
  }

  for (const char* service : {"wary.v1.Worlds", "wary.v1.Queries"}) {
    state_->server->GetHealthCheckService()->SetServingStatus(service, true);
  }
  port = ports.data();
  for (const Listener& listener : state_->listeners) {
    state_->addresses.push_back(listener.bound_address(*port++));
    log::info("listening on " + state_->addresses.back());
  }
}

const std::vector<std::string>& Server::addresses() const { return state_->addresses; }

void Server::stop() {
  if (!state_->server) return;
  state_->server->GetHealthCheckService()->Shutdown();
  state_->server->Shutdown(std::chrono::system_clock::now() + kDrainTime);
  state_->server.reset();
  state_->listeners.clear();
}

}  // namespace wary
