// A real server in this process, and a bare gRPC client that can also send what no stub would.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "service/server.h"
#include "tests/service/host/messages.h"
#include "wary/v1/queries.pb.h"
#include "wary/v1/tick.pb.h"

namespace grpc {
class Channel;
}

namespace wary::test {

// One call of any kind, as bytes.
class Call {
 public:
  Call(const std::shared_ptr<grpc::Channel>& channel, const std::string& method);
  ~Call();

  void send_bytes(const std::string& bytes);
  void send(const google::protobuf::Message& message) { send_bytes(message.SerializeAsString()); }
  void done_sending();
  void cancel();
  std::optional<std::string> receive_bytes();

  template <class Reply>
  Reply receive() {
    Reply reply;
    if (const auto bytes = receive_bytes(); !bytes || !reply.ParseFromString(*bytes)) {
      throw std::runtime_error("no " + reply.GetTypeName() + " came: " + finish());
    }
    return reply;
  }

  // "OK", or such as "NOT_FOUND world: ...".
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class Connection {
 public:
  explicit Connection(const std::string& address);

  Call open(const std::string& method) const { return {channel_, method}; }

  // These use the first method of the .proto that takes such a request.
  template <class Reply>
  Reply call(const google::protobuf::Message& request) const {
    return send_one(request)->receive<Reply>();
  }
  std::string status(const google::protobuf::Message& request) const {
    return send_one(request)->finish();
  }
  std::unique_ptr<Call> send_one(const google::protobuf::Message& request) const;

  v1::Level upload(const std::string& name, const LevelData& level) const;

 private:
  std::shared_ptr<grpc::Channel> channel_;
};

// Removed, with all that is in it, at the end.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// A started server on a Unix socket and on loopback, with the level "yard" and on it the world "w",
// whose profile "npc" has surroundings and sight.
class YardServer {
 public:
  explicit YardServer(const ServerLimits& limits = {}, unsigned threads = 2);

  const Connection& client() const { return *client_; }  // By the socket.
  const std::string& tcp_address() const { return server_.addresses().back(); }

  // Each adds the world's name to `fields`.
  v1::TickResponse tick(const std::string& fields) const {
    return client_->call<v1::TickResponse>(about<v1::TickRequest>(fields));
  }
  template <class Request>
  static Request about(const std::string& fields) {
    return Text("world: 'w' " + fields);
  }

  v1::World world() const;

 private:
  TemporaryFolder folder_;
  Server server_;
  std::optional<Connection> client_;
};

}  // namespace wary::test
