#include "service/http/connection.h"

#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <boost/beast/core/flat_static_buffer.hpp>
#include <boost/beast/http.hpp>
#include <poll.h>

#include "service/base/log.h"
#include "service/http/body.h"
#include "service/http/socket.h"

namespace wary::http {
namespace {

namespace beast = boost::beast::http;
using Parser = beast::request_parser<beast::buffer_body>;

constexpr std::size_t kMostTargetBytes = 8 << 10;
constexpr std::size_t kMostHeadBytes = 32 << 10;
constexpr std::size_t kBufferBytes = 48 << 10;  // Beast throws on a trailer of 64 KiB.
constexpr std::chrono::seconds kLingerTime{2};

// Several of one name are joined, as HTTP has it, and so pass no check that expects one.
std::optional<std::string> header(const Parser& parser, beast::field name) {
  std::optional<std::string> value;
  for (auto [at, end] = parser.get().equal_range(name); at != end; ++at) {
    value = (value ? *value + ", " : "") + std::string(at->value());
  }
  return value;
}

std::string header_word(const Parser& parser, beast::field name, const char* absent) {
  return absl::AsciiStrToLower(header(parser, name).value_or(absent));
}

// With each %XX as its byte, and each + as `plus`.
std::string unescaped(const std::string& text, char plus) {
  std::string plain;
  for (const char *at = text.data(), *end = at + text.size(); at < end; ++at) {
    unsigned char byte = 0;
    const bool escape =
        *at == '%' && end - at > 2 && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    plain += escape ? static_cast<char>(byte) : *at == '+' ? plus : *at;
    if (escape) at += 2;
  }
  return plain;
}

// Sets the request's path and query. Returns the host that it is for, if it names one: a whole
// URL's, or else the Host header's.
std::optional<std::string> read_target(const Parser& parser, Request& request) {
  using Halves = std::pair<std::string, std::string>;
  const std::string target(parser.get().target());
  auto [path, query] = Halves(absl::StrSplit(target, absl::MaxSplits('?', 1)));
  std::optional<std::string> host = header(parser, beast::field::host);
  for (const std::string scheme : {"http://", "https://"}) {
    if (!absl::AsciiStrToLower(path).starts_with(scheme)) continue;
    const Halves rest = absl::StrSplit(path.substr(scheme.size()), absl::MaxSplits('/', 1));
    host = rest.first;
    path = "/" + rest.second;
  }
  request.path = unescaped(path, '+');
  for (const auto pair : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const Halves halves = absl::StrSplit(pair, absl::MaxSplits('=', 1));
    request.query.emplace(unescaped(halves.first, ' '), unescaped(halves.second, ' '));
  }
  return host;
}

const Route& find_route(const Options& options, const Parser& parser, Request& request) {
  options.hosts.check(read_target(parser, request), header(parser, beast::field::origin));
  const Route* best = nullptr;
  for (const Route& route : options.routes) {
    if (!request.path.starts_with(route.prefix)) continue;
    if (best == nullptr || route.prefix.size() > best->prefix.size()) best = &route;
  }
  if (best == nullptr || best->needs_token) {
    options.token.check(header(parser, beast::field::authorization).value_or(""));
  }
  if (best == nullptr) throw unknown_path(request.path);
  request.method = std::string(parser.get().method_string());
  if (request.method == "HEAD") request.method = "GET";
  if (request.method != "GET" && request.method != "POST") throw wrong_method("GET, POST");
  return *best;
}

Response answer(const Route& route, const Request& request) try {
  return route.handler(request);
} catch (const Refusal& refusal) {
  return error_response(refusal);
} catch (const std::bad_alloc&) {
  return error_response({StatusCode::kResourceExhausted, "", "the server is out of memory"});
} catch (const std::exception& error) {
  log::error(quote(request.path) + " failed: " + quote(error.what()));
  return error_response({StatusCode::kInternal, "", error.what()});
}

Rejection malformed(const std::string& why) { return {400, StatusCode::kInvalidArgument, why}; }

struct Connection {
  void serve() {
    socket.allow(options.timeout);
    for (bool more = socket.handshake(); more && await_request();) {
      socket.allow(options.timeout);
      Parser parser;
      Response response = respond(parser);
      const bool sent = send(std::move(response), parser.get().method() == beast::verb::head);
      more = set_busy(false) && sent && reusable;
    }
    socket.allow(kLingerTime);
    socket.linger();
  }

  bool await_request() {
    socket.allow(options.idle_time);
    error_code error;
    if (input.size() == 0) input.commit(socket.read_some(input.prepare(kBufferBytes), error));
    return !error;
  }

  Response respond(Parser& parser) try {
    reusable = false;
    read_head(parser);
    reusable = parser.keep_alive() && parser.is_done();
    Request request{.caller_gone = [this] {
      pollfd watched{file, POLLRDHUP, 0};
      return poll(&watched, 1, 0) > 0;
    }};
    const Route& route = find_route(options, parser, request);
    Body body(options, budget_used,
              header_word(parser, beast::field::content_encoding, "identity"));
    request.body = read_body(parser, body);
    const std::string type = header_word(parser, beast::field::content_type, "");
    request.media_type = type.substr(0, type.find_first_of("; \t"));
    const bool wanted = set_busy(true);
    reusable = parser.keep_alive() && wanted;
    return wanted ? answer(route, request)
                  : error_response({StatusCode::kUnavailable, "", "the server is stopping"});
  } catch (const Refusal& refusal) {
    Response response = error_response(refusal);
    options.turned_away(response.status);
    log::debug("HTTP request refused: " + response.body);
    return response;
  }

  void read_head(Parser& parser) {
    parser.header_limit(kMostHeadBytes);  // Beast leaves out the lines that it has already parsed.
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    error_code error;
    const std::size_t bytes = beast::read_header(socket, input, parser, error);
    if (error == beast::error::header_limit || bytes > kMostHeadBytes) {
      throw Rejection(431, StatusCode::kResourceExhausted,
                      "headers have at most " + std::to_string(kMostHeadBytes) + " bytes");
    }
    if (error == beast::error::bad_content_length && length_overflows()) {
      throw body_too_large(options);
    }
    check(error, "this is not an HTTP/1.1 request: ");
    if (parser.get().target().size() > kMostTargetBytes) {
      throw malformed("a URL has at most " + std::to_string(kMostTargetBytes) + " bytes");
    }
    if (header_word(parser, beast::field::transfer_encoding, "chunked") != "chunked") {
      throw malformed("a body has one Content-Length, or Transfer-Encoding: chunked");
    }
  }

  // Of the Content-Length line that the parser has stopped at.
  bool length_overflows() const {
    std::string_view line(static_cast<const char*>(input.data().data()), input.size());
    line.remove_prefix(std::min(line.find_first_not_of(": \t", line.find(':')), line.size()));
    std::uint64_t length = 0;
    return std::from_chars(line.begin(), line.end(), length).ec == std::errc::result_out_of_range;
  }

  std::string read_body(Parser& parser, Body& body) {
    if (parser.content_length().value_or(0) > options.max_body_bytes) throw body_too_large(options);
    error_code error;
    if (header_word(parser, beast::field::expect, "") == "100-continue") {
      constexpr std::string_view kGoOn = "HTTP/1.1 100 Continue\r\n\r\n";
      asio::write(socket, asio::buffer(kGoOn), error);
    }
    for (std::array<char, kBufferBytes> piece; !parser.is_done();) {
      parser.get().body() = {piece.data(), piece.size()};
      beast::read(socket, input, parser, error);
      if (error != beast::error::need_buffer)
        check(error, "the body is cut short or badly chunked: ");
      body.append({piece.data(), piece.size() - parser.get().body().size});
    }
    return body.finish();
  }

  void check(error_code error, const char* fault) const {
    if (!error) return;
    if (!socket.out_of_time()) throw malformed(fault + error.message());
    throw Rejection(408, StatusCode::kDeadlineExceeded,
                    "a whole request must arrive within " +
                        number_text(options.timeout.count() / 1e3) + " s (--http-timeout)");
  }

  bool send(Response response, bool head_only) {
    beast::response<beast::string_body> out;
    out.result(response.status);
    for (const auto& [name, value] : response.headers) out.insert(name, value);
    out.set("Content-Type", response.content_type);
    out.set("Connection", reusable ? "keep-alive" : "close");
    out.set("Cache-Control", "no-store");
    out.set("X-Content-Type-Options", "nosniff");
    out.set("Cross-Origin-Resource-Policy", "same-origin");
    out.content_length(response.body.size());
    if (!head_only) out.body() = std::move(response.body);
    socket.allow(options.timeout);
    error_code error;
    beast::write(socket, out, error);
    return !error;
  }

  const int file;
  const Options& options;
  std::atomic<std::size_t>& budget_used;
  const SetBusy& set_busy;
  Socket socket{file, options.tls.get()};
  boost::beast::flat_static_buffer<kBufferBytes> input;
  bool reusable = false;  // The request in hand has been read to its end, and allows another.
};

}  // namespace

void serve_connection(int file, const Options& options, std::atomic<std::size_t>& budget_used,
                      const SetBusy& set_busy) {
  Connection{file, options, budget_used, set_busy}.serve();
}

}  // namespace wary::http
