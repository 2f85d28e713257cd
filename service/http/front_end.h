// Serves HTTP on sockets that are already listening. Each connection has a thread, so a request is
// read, answered and replied to without changing threads, and a slow call holds up no other.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "service/http/connection.h"
#include "service/net/acceptor.h"

namespace wary::http {

class FrontEnd {
 public:
  // Owns `listening`, which are non-blocking. Connections wait in their backlog until start().
  FrontEnd(Options options, std::vector<int> listening)
      : options_(std::move(options)), acceptor_(std::move(listening)) {}
  // Gives replies until the deadline given to close(), if any, and waits for every handler.
  ~FrontEnd();

  void start();
  // Takes no more connections or requests.
  void close(Clock::time_point deadline);

 private:
  struct Client {
    int file;  // -1 once it is closed.
    Clock::time_point waiting_since = Clock::now();
    bool busy = false;  // With a whole request, or its reply.
    bool cut = false;
    std::jthread thread;
  };

  void admit(int file);
  bool make_room();
  void refuse(int file, const std::string& why) const;
  void serve(Client& client);

  const Options options_;
  Acceptor acceptor_;
  std::atomic<std::size_t> budget_used_ = 0;

  std::mutex mutex_;  // Guards what follows.
  std::condition_variable changed_;
  std::optional<Clock::time_point> deadline_;  // Set by close().
  std::list<Client> clients_;                  // Last, so that their threads end first.
};

}  // namespace wary::http
