// A thread that takes connections from listening sockets, for HTTP and gRPC alike. When the process
// has no file to spare, they wait in the backlog until it has.
#pragma once

#include <functional>
#include <thread>
#include <vector>

namespace wary {

class Acceptor {
 public:
  // Gets each new socket, which is non-blocking, to own. It runs on the acceptor's thread.
  using Take = std::function<void(int file)>;

  // Owns `listening`, which are non-blocking.
  explicit Acceptor(std::vector<int> listening) : listening_(std::move(listening)) {}
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;
  ~Acceptor() { close(); }

  void start(Take take);
  // On return `take` is not running, and never will.
  void close();

 private:
  void serve(const Take& take) const;

  std::vector<int> listening_;
  std::thread thread_;
};

}  // namespace wary
