// An address that the server means to listen on, checked, and held against other servers.
#pragma once

#include <string>
#include <vector>

namespace wary {

class Listener {
 public:
  // `address` is HOST:PORT or unix:PATH. Throws std::runtime_error, naming it and the cause, if it
  // is malformed, in use, or beyond loopback without `allow_remote`.
  Listener(std::string address, bool allow_remote);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  bool is_unix() const;
  // Whether other machines could reach it.
  bool is_remote() const { return remote_; }

  const std::string& address() const { return address_; }

  struct Sockets {
    std::vector<int> files;  // Listening, non-blocking, and the caller's to close.
    std::string address;     // As bound.
  };
  Sockets open();

 private:
  std::string bound_address(int port) const;
  void check_tcp(bool allow_remote);
  void claim_socket(const std::string& path);
  void take_lock(const std::string& path);
  void drop_lock();
  [[noreturn]] void fail(const std::string& cause) const;

  std::string address_;
  std::vector<std::string> endpoints_;  // Each a sockaddr's bytes. A name may have several.
  bool remote_ = false;
  bool made_socket_ = false;
  std::string lock_path_;
  int lock_ = -1;
};

}  // namespace wary
