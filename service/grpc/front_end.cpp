#include "service/grpc/front_end.h"

#include <algorithm>
#include <mutex>

#include <absl/synchronization/mutex.h>
#include <google/protobuf/stubs/logging.h>
#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "service/base/log.h"
#include "service/grpc/services.h"
#include "service/host/registry.h"
#include "service/net/access.h"
#include "service/net/listener.h"

namespace wary {
namespace {

using ExternalAcceptor = grpc::experimental::ExternalConnectionAcceptor;

constexpr int kSilentPeerMilliseconds = 30'000;

void set_up_libraries() {
  // Never undone: after a large message, shutting gRPC down can wait ten seconds for a poller.
  grpc_init();
  // Debian leaves this on, and then each lock that gRPC takes walks a graph of all the others.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // A client can make either library complain at will, and hears of it in its own status. What
  // they say before they abort must get out.
  gpr_set_log_function([](gpr_log_func_args* line) {
    const std::string_view text = line->message;
    if (!text.starts_with("assertion failed")) return log::debug("grpc: " + quote(text));
    log::error("grpc: " + quote(text));
    log::flush();
  });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& text) {
        if (level != google::protobuf::LOGLEVEL_FATAL)
          return log::debug("protobuf: " + quote(text));
        log::error("protobuf: " + quote(text));
        log::flush();
      });
}

void configure(grpc::ServerBuilder& builder, const ServerLimits& limits) {
  // A tick or a batch of rays arrives in a few frames, without waiting for window updates.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 4 << 20);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 4 << 20);
  // Idle threads are kept, so that a few clients at once do not start one for each call.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);

  // The streams of a peer that vanished end, and clients may ping for the same reason.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kSilentPeerMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);

  // gRPC would inflate a request, to any size, before it checks the size.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);

  // Our own limits come first, and name their flags. gRPC's are the last resort.
  builder.SetMaxReceiveMessageSize(2 * limits.max_request_bytes);
  const std::size_t buffer_bytes = std::max((std::size_t{limits.max_memory_mib} << 20) / 4,
                                            std::size_t{limits.max_request_bytes} * 4);
  const int threads = limits.max_calls + limits.max_streams + limits.max_queue + 64;
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(buffer_bytes).SetMaxThreads(threads));
}

std::shared_ptr<grpc::ServerCredentials> credentials_for(const Listener& listener,
                                                         const Access& access) {
  if (!access.tls_context || listener.is_unix()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      access.tls.client_roots.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                      : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = access.tls.client_roots;
  options.pem_key_cert_pairs = {{access.tls.key, access.tls.certificates}};
  return grpc::SslServerCredentials(options);
}

void hand_over(int file, ExternalAcceptor& external) {
  // What gRPC sets on sockets of its own. A Unix socket has neither, and needs neither.
  const int yes = 1;
  setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  setsockopt(file, IPPROTO_TCP, TCP_USER_TIMEOUT, &kSilentPeerMilliseconds, sizeof(int));
  ExternalAcceptor::NewConnectionParameters connection;
  connection.fd = file;
  external.HandleNewConnection(&connection);
}

}  // namespace

GrpcFrontEnd::GrpcFrontEnd(Registry& registry, const Access& access,
                           std::list<Listener>& listeners) {
  static std::once_flag once;
  std::call_once(once, set_up_libraries);

  grpc::ServerBuilder builder;
  configure(builder, registry.limits());
  services_ = make_services(registry, access.token);
  for (const auto& service : services_) builder.RegisterService(service.get());
  // We accept the connections: gRPC would stop listening for good the first time that the process
  // ran out of files.
  std::vector<std::shared_ptr<ExternalAcceptor>> externals;
  for (Listener& listener : listeners) {
    Listener::Sockets sockets = listener.open();
    acceptors_.emplace_back(std::move(sockets.files));
    addresses_.push_back(sockets.address);
    externals.push_back(builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        credentials_for(listener, access)));
  }
  server_ = builder.BuildAndStart();
  if (!server_) throw std::runtime_error("gRPC cannot start; --log-level debug shows why");

  for (const char* service : {"wary.v1.Worlds", "wary.v1.Queries"}) {
    server_->GetHealthCheckService()->SetServingStatus(service, true);
  }
  auto next = externals.begin();
  for (Acceptor& acceptor : acceptors_) {
    acceptor.start([external = *next++](int file) { hand_over(file, *external); });
  }
}

GrpcFrontEnd::~GrpcFrontEnd() = default;

void GrpcFrontEnd::fail_health_checks() { server_->GetHealthCheckService()->Shutdown(); }

void GrpcFrontEnd::stop(std::chrono::system_clock::time_point deadline) {
  acceptors_.clear();
  server_->Shutdown(deadline);
}

}  // namespace wary
