// An address that the server means to listen on, checked, and held against other servers.
#pragma once

#include <string>

namespace wary {

class Listener {
 public:
  // `address` is HOST:PORT or unix:PATH. Throws std::runtime_error, naming it and the cause, if it
  // is malformed, in use, or beyond loopback without `allow_remote`.
  Listener(std::string address, bool allow_remote);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  const std::string& address() const { return address_; }
  // The same, with the port that the system chose in place of 0.
  std::string bound_address(int port) const;

 private:
  void check_tcp(bool allow_remote) const;
  void claim_socket(const std::string& path);
  void take_lock(const std::string& path);
  void drop_lock();
  [[noreturn]] void fail(const std::string& cause) const;

  std::string address_;
  std::string lock_path_;
  int lock_ = -1;
};

}  // namespace wary
