// The gRPC front end: the API's services, the standard health check, and reflection.
#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "service/net/acceptor.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace wary {

class Listener;
class Registry;
struct Access;

class GrpcFrontEnd {
 public:
  // Returns once it is listening, or throws std::runtime_error. All three outlive it.
  GrpcFrontEnd(Registry& registry, const Access& access, std::list<Listener>& listeners);
  ~GrpcFrontEnd();

  // As bound.
  const std::vector<std::string>& addresses() const { return addresses_; }

  void fail_health_checks();
  // Cancels the calls that are still open at the deadline, and waits for their handlers.
  void stop(std::chrono::system_clock::time_point deadline);

 private:
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  std::list<Acceptor> acceptors_;  // One for each listener. They feed server_.
  std::vector<std::string> addresses_;
};

}  // namespace wary
