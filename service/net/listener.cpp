#include "service/net/listener.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace wary {
namespace {

constexpr std::string_view kUnix = "unix:";

bool is_port(std::string_view text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  return error == std::errc() && end == text.data() + text.size();
}

bool is_loopback(const addrinfo& info) {
  if (info.ai_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(info.ai_addr)->sin6_addr);
  }
  const in_addr address = reinterpret_cast<const sockaddr_in*>(info.ai_addr)->sin_addr;
  return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

// 0, or the errno.
int try_bind(const addrinfo& info) {
  const int probe = socket(info.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return errno;
  const int yes = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  const int error = bind(probe, info.ai_addr, info.ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  return error;
}

// The file, or -1 with errno set. A `port` of 0 in network order becomes the one that was chosen.
int listen_at(const std::string& endpoint, in_port_t& port) {
  union {
    sockaddr any;
    sockaddr_in internet;  // IPv6 has its port in the same place.
    sockaddr_storage room;
  } address{};
  socklen_t size = endpoint.copy(reinterpret_cast<char*>(&address), sizeof address);
  const int file = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (file < 0) return -1;
  if (address.any.sa_family == AF_UNIX) {
    fchmod(file, 0600);  // The path takes this mode.
  } else {
    const int yes = 1;
    setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    const int no = 0;  // So that [::] takes both families, whatever the system's default.
    setsockopt(file, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof no);
    if (port != 0) address.internet.sin_port = port;
  }
  if (bind(file, &address.any, size) == 0 && listen(file, SOMAXCONN) == 0 &&
      getsockname(file, &address.any, &size) == 0) {
    port = address.internet.sin_port;
    return file;
  }
  const int error = errno;
  close(file);
  errno = error;
  return -1;
}

sockaddr_un unix_address(const std::string& path) {
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

// False for a socket that a crash left behind.
bool is_listening(const std::string& path) {
  sockaddr_un address = unix_address(path);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool refused = connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 &&
                       errno == ECONNREFUSED;
  close(probe);
  return !refused;
}

bool is_file_at(int file, const std::string& path) {
  struct stat open = {};
  struct stat named = {};
  return fstat(file, &open) == 0 && stat(path.c_str(), &named) == 0 && open.st_ino == named.st_ino;
}

}  // namespace

Listener::Listener(std::string address, bool allow_remote) : address_(std::move(address)) {
  if (is_unix()) {
    claim_socket(address_.substr(kUnix.size()));
  } else {
    check_tcp(allow_remote);
  }
}

Listener::~Listener() {
  if (made_socket_) unlink(&address_[kUnix.size()]);
  drop_lock();
}

bool Listener::is_unix() const { return address_.starts_with(kUnix); }

std::string Listener::bound_address(int port) const {
  if (is_unix()) return address_;
  return address_.substr(0, address_.rfind(':') + 1) + std::to_string(port);
}

Listener::Sockets Listener::open() {
  if (is_unix()) unlink(&address_[kUnix.size()]);  // At most a dead socket: we hold its lock.
  Sockets sockets;
  in_port_t port = 0;
  for (const std::string& endpoint : endpoints_) {
    const int file = listen_at(endpoint, port);
    if (file < 0) {
      const std::string cause = errno == EADDRINUSE ? "it is in use" : std::strerror(errno);
      for (const int opened : sockets.files) close(opened);
      fail(cause);
    }
    sockets.files.push_back(file);
  }
  made_socket_ = is_unix();
  sockets.address = bound_address(ntohs(port));
  return sockets;
}

void Listener::check_tcp(bool allow_remote) {
  const std::size_t colon = address_.rfind(':');
  if (colon == 0 || colon == std::string::npos || !is_port(address_.substr(colon + 1))) {
    fail("an address is HOST:PORT or unix:PATH");
  }
  std::string host = address_.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find(':') != std::string::npos) {
    fail("an IPv6 host goes in brackets, as in [::1]:7451");
  }

  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int unknown = getaddrinfo(host.c_str(), &address_[colon + 1], &hints, &first)) {
    fail(gai_strerror(unknown));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);

  int error = EADDRNOTAVAIL;
  for (const addrinfo* info = first; info != nullptr; info = info->ai_next) {
    remote_ = remote_ || !is_loopback(*info);
    if (remote_ && !allow_remote) {
      fail(
          "other machines could reach it; set a token (--token-file or WARY_TOKEN) or mutual TLS "
          "(--tls-client-ca), or on a network that you trust add --allow-remote");
    }
    error = try_bind(*info);
    if (error == EADDRINUSE) fail("it is in use");
    const std::string endpoint(reinterpret_cast<const char*>(info->ai_addr), info->ai_addrlen);
    if (error == 0 && std::count(endpoints_.begin(), endpoints_.end(), endpoint) == 0) {
      endpoints_.push_back(endpoint);
    }
  }
  if (endpoints_.empty()) fail(std::strerror(error));
}

void Listener::claim_socket(const std::string& path) {
  if (path.empty() || path.size() >= sizeof sockaddr_un::sun_path) {
    fail("a socket's path has 1 to " + std::to_string(sizeof sockaddr_un::sun_path - 1) + " bytes");
  }
  if (path.find('%') != std::string::npos) fail("gRPC reads a % in a path as an escape");
  const sockaddr_un address = unix_address(path);
  endpoints_.emplace_back(reinterpret_cast<const char*>(&address), sizeof address);
  take_lock(path + ".lock");
  struct stat found = {};
  if (lstat(path.c_str(), &found) != 0) return;
  const bool is_socket = S_ISSOCK(found.st_mode);
  if (is_socket && !is_listening(path)) return;
  drop_lock();
  fail(is_socket ? "it is in use" : "something else is at that path");
}

void Listener::take_lock(const std::string& path) {
  // A server that is stopping removes its lock file, perhaps between our open and our lock.
  while (lock_ < 0) {
    const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0) fail("cannot create " + path + ": " + std::strerror(errno));
    const bool locked = flock(file, LOCK_EX | LOCK_NB) == 0;
    if (locked && is_file_at(file, path)) {
      lock_ = file;
    } else {
      close(file);
    }
    if (!locked) fail("it is in use");
  }
  lock_path_ = path;
}

void Listener::drop_lock() {
  if (lock_ < 0) return;
  unlink(lock_path_.c_str());
  close(std::exchange(lock_, -1));
}

void Listener::fail(const std::string& cause) const {
  throw std::runtime_error("cannot listen on " + address_ + ": " + cause);
}

}  // namespace wary
