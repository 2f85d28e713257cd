// cpp-httplib parses and frames the messages, on a stream of ours. Its own connection loop is not
// used: that polls every 10 ms for each idle connection, and bounds neither a request's head nor
// the time that a request may take to trickle in.
#include "service/http/conversation.h"

#include <optional>

#include <absl/strings/ascii.h>
#include <httplib.h>

#include "service/base/log.h"
#include "service/http/errors.h"

namespace wary::http {
namespace {

constexpr std::size_t kMostHeadBytes = 32 << 10;
constexpr std::chrono::seconds kLingerTime{2};

class BoundedStream : public httplib::Stream {
 public:
  explicit BoundedStream(Socket& socket) : socket_(socket) {}

  void allow(std::size_t bytes) { left_ = bytes; }
  bool spent() const { return left_ == 0; }

  ssize_t read(char* into, std::size_t most) override {
    const std::size_t count = spent() ? 0 : socket_.read(into, std::min(most, left_));
    left_ -= count;
    return count == 0 ? -1 : static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    return socket_.write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  // Reads and writes do their own waiting.
  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  // The library would refuse a file whose number is too high for select().
  socket_t socket() const override { return INVALID_SOCKET; }

 private:
  Socket& socket_;
  std::size_t left_ = 0;
};

// Several of one name are joined, as HTTP has it, and so pass no check that expects one.
std::optional<std::string> header(const httplib::Request& request, const char* name) {
  std::optional<std::string> value;
  for (auto [at, end] = request.headers.equal_range(name); at != end; ++at) {
    value = value ? *value + ", " + at->second : at->second;
  }
  return value;
}

std::string header_word(const httplib::Request& request, const char* name, const char* absent) {
  return absl::AsciiStrToLower(header(request, name).value_or(absent));
}

const Route* find_route(const Site& site, const std::string& path) {
  const Route* best = nullptr;
  for (const Route& route : site.routes) {
    if (!path.starts_with(route.prefix)) continue;
    if (best == nullptr || route.prefix.size() > best->prefix.size()) best = &route;
  }
  return best;
}

Response answer(const Route& route, const Request& request) {
  try {
    return route.handler(request);
  } catch (const Refusal& refusal) {
    return error_response(refusal);
  } catch (const std::bad_alloc&) {
    return error_response({StatusCode::kResourceExhausted, "", "the server is out of memory"});
  } catch (const std::exception& error) {
    log::error(quote(request.path) + " failed: " + quote(error.what()));
    return error_response({StatusCode::kInternal, "", error.what()});
  }
}

class Conversation : httplib::Server {
 public:
  Conversation(const Site& site, Socket& socket, const SetBusy& set_busy)
      : site_(site), socket_(socket), stream_(socket), set_busy_(set_busy) {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response&) {
      if (!now_.response && request.method == "POST") return HandlerResponse::Unhandled;
      if (!now_.response) dispatch();
      return HandlerResponse::Handled;
    });
    Post("/", [this](const httplib::Request&, httplib::Response&,
                     const httplib::ContentReader& reader) { read_body(reader); });
    // Put in last, the reply is neither compressed nor cut into ranges.
    set_post_routing_handler(
        [this](const httplib::Request&, httplib::Response& response) { fill(response); });
  }

  // Returns whether another may follow.
  bool serve_request() {
    now_ = {};
    socket_.allow(site_.idle_time);
    if (!socket_.await_input()) return false;
    socket_.allow(site_.timeout);
    stream_.allow(kMostHeadBytes);
    const bool written = process(stream_);
    return set_busy_(false) && written && now_.reusable();
  }

 private:
  struct Exchange {
    Request request;
    const Route* route = nullptr;
    std::optional<Response> response;
    bool has_head = false;
    bool body_unread = true;
    bool last = false;

    bool reusable() const { return !body_unread && !last; }
  };

  // A template, since later releases of the library also take both ends' addresses.
  template <class Stream>
  bool process(Stream& stream) {
    bool unused = false;  // take_head() reads the Connection header more fully.
    const std::function<void(httplib::Request&)> on_head = [this](auto& head) { take_head(head); };
    if constexpr (requires { process_request(stream, false, unused, on_head); }) {
      return process_request(stream, false, unused, on_head);
    } else {
      return process_request(stream, "", 0, "", 0, false, unused, on_head);
    }
  }

  void take_head(httplib::Request& head) {
    now_.has_head = true;
    now_.request.method = head.method == "HEAD" ? "GET" : head.method;
    now_.request.path = std::exchange(head.path, "/");  // Kept from the library's std::regex.
    now_.request.query.insert(head.params.begin(), head.params.end());
    now_.request.caller_gone = [&socket = socket_] { return socket.peer_gone(); };
    const std::string wish =
        header_word(head, "Connection", head.version == "HTTP/1.0" ? "close" : "");
    now_.last = wish.find("close") != std::string::npos;

    const bool chunked = head.has_header("Transfer-Encoding");
    // The library would wait for the connection's end.
    if (!chunked && !head.has_header("Content-Length")) head.set_header("Content-Length", "0");
    now_.body_unread = chunked || header(head, "Content-Length") != "0";
    head.headers.erase("Content-Type");                        // A body is never a form.
    stream_.allow(2 * site_.max_body_bytes + kMostHeadBytes);  // With room for chunks' frames.

    std::optional<Response> refusal = screen_caller(head);
    if (!refusal) refusal = screen_body(head);
    if (!refusal) return;
    head.headers.erase("Expect");  // It is not asked for a body that will not be read.
    turn_away(std::move(*refusal));
  }

  std::optional<Response> screen_caller(const httplib::Request& head) {
    const Request& request = now_.request;
    now_.route = find_route(site_, request.path);
    try {
      site_.hosts.check(header(head, "Host"), header(head, "Origin"));
      if (now_.route == nullptr || now_.route->needs_token) {
        site_.token.check(header(head, "Authorization").value_or(""));
      }
    } catch (const Refusal& refusal) {
      return error_response(refusal);
    }
    if (now_.route == nullptr) return unknown_path(request.path);
    if (request.method != "GET" && request.method != "POST") return wrong_method("GET, POST");
    return std::nullopt;
  }

  std::optional<Response> screen_body(httplib::Request& head) const {
    const std::optional<std::string> length = header(head, "Content-Length");
    const bool framed = length ? !head.has_header("Transfer-Encoding") && !length->empty() &&
                                     length->find_first_not_of("0123456789") == std::string::npos
                               : header_word(head, "Transfer-Encoding", "") == "chunked";
    if (!framed) {
      return error_response(400, StatusCode::kInvalidArgument,
                            "a body has one Content-Length, or Transfer-Encoding: chunked");
    }
    if (length && std::strtod(length->c_str(), nullptr) > site_.max_body_bytes) return too_large();

    const std::string coding = header_word(head, "Content-Encoding", "identity");
    head.headers.erase("Content-Encoding");
    if (coding == "gzip" || coding == "deflate") {
      head.set_header("Content-Encoding", coding);  // In the library's spelling.
    } else if (coding != "identity") {
      return error_response(415, StatusCode::kUnimplemented,
                            "Content-Encoding is gzip, deflate or identity, not " + quote(coding));
    }
    return std::nullopt;
  }

  void read_body(const httplib::ContentReader& reader) {
    std::string& body = now_.request.body;
    BodyBudget::Share share(*site_.bodies);
    const bool whole = reader([&](const char* bytes, std::size_t size) {
      if (size > site_.max_body_bytes - body.size()) {
        turn_away(too_large());
      } else if (!share.grow_to(body.size() + size)) {
        turn_away(error_response({StatusCode::kResourceExhausted, "",
                                  "too many large bodies are in hand (--max-memory-mib)"}));
      } else {
        body.append(bytes, size);
      }
      return !now_.response;
    });
    if (whole) {
      now_.body_unread = false;
      dispatch();
    }
    std::string().swap(body);  // Freed with its share, before the client is waited for.
  }

  void dispatch() {
    if (set_busy_(true)) {
      now_.response = answer(*now_.route, now_.request);
    } else {
      now_.response = error_response({StatusCode::kUnavailable, "", "the server is stopping"});
      now_.last = true;
    }
  }

  Response too_large() const {
    return error_response(413, StatusCode::kResourceExhausted,
                          "a body has at most " + std::to_string(site_.max_body_bytes) +
                              " bytes, uncompressed (--max-request-bytes)");
  }

  Response unreadable() const {
    if (socket_.out_of_time()) {
      return error_response(408, StatusCode::kDeadlineExceeded,
                            "a whole request must arrive within " +
                                number_text(site_.timeout.count() / 1e3) + " s (--http-timeout)");
    }
    if (stream_.spent() && now_.has_head) return too_large();
    if (stream_.spent()) {
      return error_response(431, StatusCode::kResourceExhausted,
                            "headers have at most " + std::to_string(kMostHeadBytes) + " bytes");
    }
    return error_response(400, StatusCode::kInvalidArgument,
                          now_.has_head ? "the body is cut short, or is badly chunked or compressed"
                                        : "this is not an HTTP/1.1 request, or a line is too long");
  }

  void turn_away(Response response) {
    site_.turned_away(response.status);
    log::debug("HTTP request refused: " + response.body);
    now_.response = std::move(response);
  }

  void fill(httplib::Response& out) {
    if (!now_.response) turn_away(unreadable());
    Response& response = *now_.response;
    out.status = response.status;
    out.body = std::move(response.body);
    out.headers = {{"Content-Type", response.content_type},
                   {"Content-Length", std::to_string(out.body.size())},
                   {"Connection", now_.reusable() ? "keep-alive" : "close"},
                   {"X-Content-Type-Options", "nosniff"},
                   {"Cross-Origin-Resource-Policy", "same-origin"}};
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    if (!out.has_header("Cache-Control")) out.set_header("Cache-Control", "no-store");
    socket_.allow(site_.timeout);
  }

  const Site& site_;
  Socket& socket_;
  BoundedStream stream_;
  const SetBusy& set_busy_;
  Exchange now_;
};

}  // namespace

void converse(const Site& site, Socket& socket, const SetBusy& set_busy) {
  Conversation conversation(site, socket, set_busy);
  while (conversation.serve_request()) continue;
  socket.allow(kLingerTime);
  socket.linger();
}

}  // namespace wary::http
