#include "service/net/dial.h"

#include <charconv>
#include <stdexcept>

#include <grpc/grpc.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/rpc_method.h>
#include <grpcpp/support/client_interceptor.h>
#include <sys/un.h>

#include "health.pb.h"
#include "service/net/secrets.h"

namespace wary {
namespace {

namespace intercept = grpc::experimental;

constexpr std::string_view kUnix = "unix:";

// As gRPC spells it. A host that happens to share a name with one of its schemes stays a host.
std::string target_for(const std::string& address) {
  if (address.starts_with(kUnix)) {
    const std::size_t length = address.size() - kUnix.size();
    if (length > 0 && length < sizeof(sockaddr_un::sun_path)) return address;
    throw std::runtime_error("a socket's path takes 1 to 107 bytes, unlike that of " + address);
  }
  const std::size_t colon = address.rfind(':');
  if (colon != std::string::npos && colon > 0 && address.find('/') == std::string::npos) {
    const char* const end = address.data() + address.size();
    std::uint16_t port = 0;
    if (std::from_chars(&address[colon + 1], end, port).ptr == end && port != 0) {
      return "dns:///" + address;
    }
  }
  throw std::runtime_error("\"" + address + "\" is not an address: write HOST:PORT or unix:PATH");
}

std::shared_ptr<grpc::ChannelCredentials> credentials_for(const Dial& dial) {
  if (dial.address.starts_with(kUnix)) return grpc::InsecureChannelCredentials();
  if (dial.tls_client_cert.empty() != dial.tls_client_key.empty()) {
    throw std::runtime_error("--tls-client-cert and --tls-client-key go together");
  }
  if (!dial.tls_ca.empty()) {
    return grpc::SslCredentials({read_certificates("--tls-ca", dial.tls_ca),
                                 read_private_key("--tls-client-key", dial.tls_client_key),
                                 read_certificates("--tls-client-cert", dial.tls_client_cert)});
  }
  if (!dial.tls_client_cert.empty() || !dial.tls_server_name.empty()) {
    throw std::runtime_error("TLS needs --tls-ca, the certificate to check the server's against");
  }
  return grpc::InsecureChannelCredentials();
}

// gRPC's own call credentials travel only over TLS.
class SendToken : public intercept::Interceptor {
 public:
  explicit SendToken(std::string header) : header_(std::move(header)) {}

  void Intercept(intercept::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(
            intercept::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA)) {
      batch->GetSendInitialMetadata()->emplace("authorization", header_);
    }
    batch->Proceed();
  }

 private:
  std::string header_;
};

class SendTokenFactory : public intercept::ClientInterceptorFactoryInterface {
 public:
  explicit SendTokenFactory(const std::string& token) : header_("Bearer " + token) {}

  intercept::Interceptor* CreateClientInterceptor(intercept::ClientRpcInfo* /*call*/) override {
    return new SendToken(header_);
  }

 private:
  std::string header_;
};

}  // namespace

std::shared_ptr<grpc::Channel> open_channel(const Dial& dial) {
  // Never undone: after a large message, shutting gRPC down can wait ten seconds for a poller.
  grpc_init();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // The server's own limit may have been raised.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);  // Or it inherits another's back-off.
  if (!dial.tls_server_name.empty()) arguments.SetSslTargetNameOverride(dial.tls_server_name);

  std::vector<std::unique_ptr<intercept::ClientInterceptorFactoryInterface>> interceptors;
  if (const std::string token = read_token(dial.token_file, dial.token); !token.empty()) {
    interceptors.push_back(std::make_unique<SendTokenFactory>(token));
  }
  return intercept::CreateCustomChannelWithInterceptors(
      target_for(dial.address), credentials_for(dial), arguments, std::move(interceptors));
}

Health check_health(const Dial& dial, std::chrono::system_clock::time_point deadline) {
  using grpc::health::v1::HealthCheckResponse;
  grpc::health::v1::HealthCheckRequest request;
  request.set_service("wary.v1.Worlds");
  HealthCheckResponse reply;
  const std::shared_ptr<grpc::Channel> channel = open_channel(dial);
  grpc::ClientContext context;
  context.set_deadline(deadline);
  const grpc::Status status = grpc::internal::BlockingUnaryCall(
      channel.get(), {"/grpc.health.v1.Health/Check", grpc::internal::RpcMethod::NORMAL_RPC},
      &context, request, &reply);

  const auto no_answer = [](const std::string& why) {
    return Health{Health::Status::kNoAnswer, why};
  };
  switch (status.error_code()) {
    case grpc::OK:
      if (reply.status() == HealthCheckResponse::SERVING) return {Health::Status::kServing, ""};
      return {Health::Status::kNotServing, "it is stopping"};
    case grpc::DEADLINE_EXCEEDED:
      return no_answer("it took too long");
    case grpc::NOT_FOUND:
    case grpc::UNIMPLEMENTED:
      return no_answer("the server there is not Wary");
    default:
      break;
  }
  const std::string words = status.error_message();  // The cause comes last.
  const std::size_t colon = words.rfind(": ");
  return no_answer(colon == std::string::npos ? words : words.substr(colon + 2));
}

}  // namespace wary
