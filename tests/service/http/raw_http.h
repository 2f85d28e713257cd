// An HTTP client that sends exactly the bytes it is given.
#pragma once

#include <string>

namespace wary::test {

struct HttpReply {
  int status = 0;  // 0: the connection ended first.
  std::string head;
  std::string body;
};

class RawHttp {
 public:
  // 127.0.0.1:PORT or unix:PATH. Throws std::system_error.
  explicit RawHttp(const std::string& address);
  RawHttp(const RawHttp&) = delete;
  RawHttp& operator=(const RawHttp&) = delete;
  ~RawHttp();

  // False once the server has gone.
  bool send(const std::string& bytes) const;
  HttpReply receive();
  HttpReply ask(const std::string& bytes);

  // Each of `headers` ends with CRLF. There is no Host unless it is one of them.
  HttpReply get(const std::string& path, const std::string& headers = "");
  HttpReply post(const std::string& path, const std::string& body, const std::string& headers = "");

 private:
  bool read_more();

  int file_ = -1;
  std::string unread_;
};

}  // namespace wary::test
