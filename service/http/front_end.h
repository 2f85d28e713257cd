// Serves a Site on sockets that are already listening, with a thread for each connection.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "service/http/site.h"
#include "service/http/socket.h"
#include "service/net/acceptor.h"

namespace wary::http {

class FrontEnd {
 public:
  // Owns `listening`, which are non-blocking. Connections wait in their backlog until start().
  FrontEnd(Site site, std::vector<int> listening);
  // Gives replies until the deadline given to close(), if any, and waits for every handler.
  ~FrontEnd();

  void start();
  // Takes no more connections or requests.
  void close(Socket::Clock::time_point deadline);

 private:
  struct Connection {
    std::optional<Socket> socket;  // Until it is over.
    std::thread thread;
    Socket::Clock::time_point waiting_since = Socket::Clock::now();
    bool busy = false;  // With a whole request, or its reply.
    bool cut = false;
  };

  void admit(int file);
  bool make_room();
  void refuse(int file) const;
  void serve(Connection& connection);

  const Site site_;
  Acceptor acceptor_;
  Socket::Clock::time_point deadline_;

  std::mutex mutex_;  // Guards what follows, but not the use of a socket.
  std::condition_variable changed_;
  std::list<Connection> connections_;
  bool closed_ = false;
};

}  // namespace wary::http
