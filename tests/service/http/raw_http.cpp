#include "tests/service/http/raw_http.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace wary::test {
namespace {

template <class Address>
int connect_to(int family, const Address& address) {
  const int file = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval patience{120, 0};
  setsockopt(file, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const int yes = 1;
  setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);  // Each send() travels at once.
  if (connect(file, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return file;
  const int error = errno;
  close(file);
  throw std::system_error(error, std::generic_category(), "connect");
}

}  // namespace

RawHttp::RawHttp(const std::string& address) {
  if (address.starts_with("unix:")) {
    sockaddr_un path{AF_UNIX, {}};
    address.copy(path.sun_path, sizeof path.sun_path - 1, 5);
    file_ = connect_to(AF_UNIX, path);
  } else {
    const int port = std::stoi(address.substr(address.rfind(':') + 1));
    file_ = connect_to(AF_INET, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}});
  }
}

RawHttp::~RawHttp() { close(file_); }

bool RawHttp::send(const std::string& bytes) const {
  return ::send(file_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool RawHttp::read_more() {
  std::array<char, 1 << 16> bytes;
  const ssize_t count = recv(file_, bytes.data(), bytes.size(), 0);
  if (count < 0 && errno == EAGAIN) throw std::system_error(errno, std::generic_category(), "recv");
  if (count > 0) unread_.append(bytes.data(), count);
  return count > 0;
}

HttpReply RawHttp::receive() {
  while (unread_.find("\r\n\r\n") == std::string::npos) {
    if (!read_more()) return {};
  }
  const std::string head = unread_.substr(0, unread_.find("\r\n\r\n") + 4);
  const std::size_t field = head.find("Content-Length: ");
  const std::size_t size = field == std::string::npos ? 0 : std::stoul(head.substr(field + 16));
  while (unread_.size() < head.size() + size) {
    if (!read_more()) return {};
  }
  HttpReply reply{std::stoi(head.substr(9)), head, unread_.substr(head.size(), size)};
  unread_.erase(0, head.size() + size);
  return reply;
}

HttpReply RawHttp::ask(const std::string& bytes) {
  send(bytes);
  return receive();
}

HttpReply RawHttp::get(const std::string& path, const std::string& headers) {
  return ask("GET " + path + " HTTP/1.1\r\n" + headers + "\r\n");
}

HttpReply RawHttp::post(const std::string& path, const std::string& body,
                        const std::string& headers) {
  return ask("POST " + path + " HTTP/1.1\r\nContent-Length: " + std::to_string(body.size()) +
             "\r\n" + headers + "\r\n" + body);
}

}  // namespace wary::test
