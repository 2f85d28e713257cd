// HTTP itself: who is let in, and what bounds a request. The routes are the test's own.
#include "service/http/front_end.h"

#include <atomic>
#include <list>
#include <random>
#include <sstream>

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <zlib.h>

#include "service/base/refusal.h"
#include "tests/service/http/raw_http.h"

namespace wary::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

constexpr std::size_t kMostBody = 100'000;
const std::string kChunked = "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n";

void await(const std::function<bool()>& condition) {
  for (int i = 0; i < 60'000; ++i, std::this_thread::sleep_for(1ms)) {
    if (condition()) return;
  }
  FAIL() << "it never came true";
}

// In gzip's wrapper, or with MAX_WBITS in zlib's.
std::string gzipped(std::string text, int window_bits = 16 + MAX_WBITS) {
  z_stream stream{};
  deflateInit2(&stream, 6, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

class Http : public testing::Test {
 protected:
  Http() {
    const auto echo = [](const http::Request& request) {
      const std::string query = request.query.contains("q") ? request.query.at("q") : "";
      return http::Response{.body = query + request.body};
    };
    const auto hold = [this](const http::Request& request) {
      ++held_;
      await([&] { return released_ || request.caller_gone(); });
      --held_;
      return http::Response{.body = "released"};
    };
    const auto refuse = [](const http::Request&) -> http::Response {
      throw Refusal(StatusCode::kNotFound, "world", "no \"w\"\n\xFF");
    };
    const auto large = [](const http::Request&) {
      return http::Response{.body = std::string(64 << 20, 'x')};
    };
    options_.routes = {{"/echo", echo},
                       {"/echo/no", refuse},
                       {"/hold", hold},
                       {"/open", echo, false},
                       {"/large", large}};
    options_.max_body_bytes = kMostBody;
  }

  void start() {
    const int file = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    sockaddr_in bound{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof bound;
    ASSERT_EQ(bind(file, reinterpret_cast<sockaddr*>(&bound), size), 0);
    listen(file, SOMAXCONN);
    getsockname(file, reinterpret_cast<sockaddr*>(&bound), &size);
    address_ = "127.0.0.1:" + std::to_string(ntohs(bound.sin_port));
    server_.emplace(options_, std::vector{file}).start();
  }

  RawHttp client() const { return RawHttp(address_); }
  int status_with(const std::string& headers) const {
    return client().post("/echo", "x", headers).status;
  }

  std::atomic<int> held_ = 0;
  std::atomic<bool> released_ = false;
  http::Options options_;
  std::string address_;
  std::optional<http::FrontEnd> server_;
};

TEST_F(Http, OneConnectionServesManyRequestsEvenBackToBack) {
  start();
  RawHttp one = client();
  for (int i = 0; i < 200; ++i) {
    ASSERT_EQ(one.post("/echo?q=a%20b", std::to_string(i)).body, "a b" + std::to_string(i));
  }
  const HttpReply refusal = one.post("/echo/no", "body");
  EXPECT_EQ(refusal.status, 404);
  EXPECT_EQ(refusal.body, R"({"code":"not_found","message":"world: no \"w\"\u000a�"})");
  one.send(
      "POST /echo?q=1 HTTP/1.1\r\n\r\nGET /echo?q=2 HTTP/1.1\r\nConnection: close, TE\r\n\r\n");
  EXPECT_EQ(one.receive().body, "1");
  EXPECT_EQ(one.receive().body, "2");
  EXPECT_EQ(one.receive().status, 0);
}

TEST_F(Http, ABodyIsNeverAFormAndAReplyNeverCompressedOrCut) {
  start();
  const std::string body(20'000, 'a');
  for (const char* header :
       {"Content-Type: application/x-www-form-urlencoded", "Accept-Encoding: br, gzip",
        "Content-Type: multipart/form-data; boundary=a", "Range: bytes=0-1,0-1"}) {
    const HttpReply reply = client().post("/echo", body, header + std::string("\r\n"));
    EXPECT_EQ(reply.status, 200) << header;
    EXPECT_TRUE(reply.body == body) << header;
    EXPECT_THAT(reply.head, Not(HasSubstr("Encoding")));
  }
}

TEST_F(Http, ARangeIsIgnoredEvenIfMalformed) {
  start();
  std::string many = "bytes=";
  while (many.size() < 8000) many += "-,";
  for (const std::string& range : std::vector<std::string>{"bytes=9-1", "pages=1", many + "x"}) {
    EXPECT_EQ(client().get("/echo?q=whole", "Range: " + range + "\r\n").body, "whole");
  }
}

TEST_F(Http, APathAndQueryAreUnescaped) {
  start();
  EXPECT_EQ(client().get("/%65cho?a&&%71=1+%2B=%e9%&q=2").body, "1 +=\xE9%");
  EXPECT_EQ(client().get("/echo?q=%zz%-1%4").body, "%zz%-1%4");
  EXPECT_THAT(client().get("/a+b%3Fc").body, HasSubstr("/a+b?c"));
}

TEST_F(Http, AWholeUrlIsTakenAndItsHostIsTheOneChecked) {
  start();
  EXPECT_EQ(client().get("http://localhost:1/echo?q=a/b").body, "a/b");
  EXPECT_EQ(client().post("HTTPS://[::1]/echo", "x", "Host: site.example\r\n").body, "x");
  EXPECT_THAT(client().get("http://localhost?q=/echo").body, HasSubstr(R"(is at \"/\")"));
  for (const char* url : {"http://site.example/echo", "http://localhost@site.example/echo"}) {
    EXPECT_EQ(client().get(url, "Host: localhost\r\n").status, 403) << url;
  }
  EXPECT_EQ(client().get("http://localhost/echo", "Origin: http://site.example\r\n").status, 403);
}

TEST_F(Http, HeadGetsTheLengthAndNoBody) {
  start();
  RawHttp one = client();
  const std::string next = "GET /echo?q=next HTTP/1.1\r\n\r\n";
  // This client reads the five bytes that were announced, and finds the next reply's there.
  const HttpReply reply = one.ask("HEAD /echo?q=12345 HTTP/1.1\r\n\r\n" + next);
  EXPECT_EQ(reply.status, 200);
  EXPECT_EQ(reply.body, "HTTP/");
}

TEST_F(Http, AnOldClientKeepsItsConnectionOnlyIfItAsks) {
  start();
  RawHttp one = client();
  EXPECT_EQ(one.ask("GET /echo HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n").status, 200);
  EXPECT_EQ(one.ask("GET /echo HTTP/1.0\r\n\r\n").status, 200);
  EXPECT_EQ(one.receive().status, 0);
}

TEST_F(Http, ABodyIsAskedForOnlyIfItWillBeRead) {
  start();
  const std::string rest = " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: ";
  RawHttp one = client();
  EXPECT_EQ(one.ask("POST /echo" + rest + "2\r\n\r\n").status, 100);
  EXPECT_EQ(one.ask("hi").body, "hi");
  EXPECT_EQ(client().ask("POST /nowhere" + rest + "2\r\n\r\n").status, 404);
  EXPECT_EQ(client().ask("POST /echo" + rest + "100001\r\n\r\n").status, 413);
}

TEST_F(Http, TrailersAreReadAndIgnored) {
  options_.token = Token("sesame");
  start();
  const std::string token = "Authorization: Bearer sesame\r\n";
  const std::string chunks = "\r\n2;a=b\r\nhi\r\n0\r\n";
  RawHttp one = client();
  EXPECT_EQ(one.ask(kChunked + token + chunks + "Content-Encoding: gzip\r\nA: b\r\n\r\n").body,
            "hi");
  EXPECT_EQ(one.ask(kChunked + chunks + token + "\r\n").status, 401);
}

TEST_F(Http, ACompressedBodyNeedsItsWholeChecksum) {
  start();
  const auto send = [&](const std::string& bytes) {
    return client().post("/echo", bytes, "Content-Encoding: gzip\r\n");
  };
  for (std::string packed : {gzipped("hello"), gzipped("hello", MAX_WBITS)}) {
    EXPECT_EQ(send(packed).body, "hello");
    for (std::size_t size = 1; size < packed.size(); ++size) {
      EXPECT_THAT(send(packed.substr(0, size)).body, HasSubstr("ends before its checksum")) << size;
    }
    packed.back() ^= 1;
    EXPECT_EQ(send(packed).status, 400);
  }
  EXPECT_EQ(send(gzipped("hel") + gzipped("lo")).body, "hello");
}

TEST_F(Http, ABodyArrivesWholeHoweverItIsPackedChunkedAndSplit) {
  start();
  std::mt19937 dice(1);
  const auto some = [&] { return 1 + dice() % (1 << dice() % 17); };
  RawHttp one = client();
  for (int round = 0; round < 40; ++round) {
    std::string body;
    while (dice() % 20 != 0) body.append(some(), static_cast<char>(dice()));
    body.resize(std::min(body.size(), kMostBody));
    const bool packed = round % 2 == 0;
    std::ostringstream request;
    request << kChunked << (packed ? "Content-Encoding: gzip\r\n\r\n" : "\r\n") << std::hex;
    for (std::string left = packed ? gzipped(body) : body; !left.empty();) {
      const std::string chunk = left.substr(0, some());
      request << chunk.size() << "\r\n" << chunk << "\r\n";
      left.erase(0, chunk.size());
    }
    request << "0\r\nA: b\r\n\r\n";
    for (std::string left = request.str(); !left.empty(); std::this_thread::sleep_for(100us)) {
      const std::size_t size = round < 8 && left.size() < 400 ? 1 : some();
      one.send(left.substr(0, size));
      left.erase(0, size);
    }
    ASSERT_TRUE(one.receive().body == body) << round;
  }
}

TEST_F(Http, AForeignHostOrOriginIsForbidden) {
  options_.hosts.names = {"Wary"};
  start();
  for (const std::string host : {"localhost", "LOCALHOST:1", "127.0.0.1:7", "[::1]:7", "wary:80"}) {
    const std::string named = "Host: " + host + "\r\n";
    const std::string origin = "Origin: http://" + host + "\r\n";
    EXPECT_EQ(status_with(named), 200) << host;
    EXPECT_EQ(status_with(named + origin), 200) << host;
  }
  for (const std::string host :
       {"site.example", "localhost.site.example", "127.0.0.1.site.example:80", "192.0.2.1",
        "localhost:1@site.example", "localhost\r\nHost: site.example"}) {
    EXPECT_EQ(status_with("Host: " + host + "\r\n"), 403) << host;
  }
  for (const std::string origin : {"http://site.example", "null", "http://localhost:2"}) {
    EXPECT_EQ(status_with("Host: localhost:1\r\nOrigin: " + origin + "\r\n"), 403) << origin;
  }
  EXPECT_THAT(client().get("/open", "Origin: null\r\n").body, HasSubstr("permission_denied"));
}

TEST_F(Http, TheTokenIsNeededExceptOnAnOpenRoute) {
  options_.token = Token("sesame");
  start();
  for (const std::string right : {"Bearer sesame", "bearer  sesame", "Basic bWU6c2VzYW1l"}) {
    EXPECT_EQ(status_with("Authorization: " + right + "\r\n"), 200) << right;
  }
  for (const std::string wrong :
       {"Bearer sesam", "Bearer sesame2", "Bearer", "sesame", "Basic sesame", "Basic bWU6"}) {
    EXPECT_EQ(status_with("Authorization: " + wrong + "\r\n"), 401) << wrong;
  }
  EXPECT_EQ(client().get("/open").status, 200);
  EXPECT_EQ(client().get("/open/../echo?q=1").body, "1");  // Still /open's: paths are not folded.
  EXPECT_EQ(client().get("/nowhere").status, 401);
}

TEST_F(Http, ABodyIsBoundedHoweverItComes) {
  start();
  const auto chunked = [&](std::size_t bytes) {
    std::string request = "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
    for (; bytes >= 16; bytes -= 16) request += "10\r\n0123456789abcdef\r\n";
    for (; bytes > 0; --bytes) request += "1\r\nx\r\n";
    return client().ask(request + "0\r\n\r\n");
  };
  const auto packed = [&](std::size_t bytes) {
    return client().post("/echo", gzipped(std::string(bytes, 'x')), "Content-Encoding: GZIP\r\n");
  };
  const auto plain = [&](std::size_t bytes) {
    return client().post("/echo", std::string(bytes, 'x'));
  };
  for (const auto& send : {std::function<HttpReply(std::size_t)>(chunked), {packed}, {plain}}) {
    EXPECT_EQ(send(kMostBody).body.size(), kMostBody);
    EXPECT_EQ(send(kMostBody + 1).status, 413);
    EXPECT_THAT(send(20 * kMostBody).body, HasSubstr("--max-request-bytes"));
  }
  EXPECT_EQ(client().post("/echo", "not gzip", "Content-Encoding: gzip\r\n").status, 400);
  EXPECT_EQ(client().post("/echo", gzipped("x") + "junk", "Content-Encoding: gzip\r\n").status,
            400);
  EXPECT_EQ(status_with("Content-Encoding: zstd\r\n"), 415);
}

TEST_F(Http, LargeBodiesShareABudgetThatSmallOnesDoNotNeed) {
  options_.max_body_bytes = 1 << 20;
  options_.body_budget_bytes = 1000;
  start();
  const std::string large(http::kFreeBodyBytes + 1000, 'x');
  RawHttp holder = client();
  std::thread holding([&] { holder.post("/hold", large); });
  await([&] { return held_ == 1; });
  EXPECT_EQ(client().post("/echo", large).status, 429);
  EXPECT_EQ(status_with(""), 200);
  released_ = true;
  holding.join();
  EXPECT_EQ(client().post("/echo", large).status, 200);
}

TEST_F(Http, AMalformedRequestGetsJsonAndEndsItsConnection) {
  start();
  std::string many_headers;
  while (many_headers.size() < 40'000) many_headers += "A: b\r\n";
  const std::string smuggled = "GET /echo HTTP/1.1\r\n\r\n";
  const std::pair<std::string, int> cases[] = {
      {"hello\r\n\r\n", 400},
      {"GET /" + std::string(9000, 'a') + " HTTP/1.1\r\n\r\n", 400},
      {"GET /echo HTTP/1.1\r\n" + many_headers + "\r\n", 431},
      {"GET /echo HTTP/1.1\r\nA: " + std::string(100'000, 'b') + "\r\n\r\n", 431},
      {"GET /echo HTTP/1.1\r\nno colon\r\n\r\n", 400},
      {"POST /echo HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n" + smuggled, 400},
      {"POST /nowhere HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n" + smuggled, 400},
      {kChunked + "\r\n0\r\nA: " + std::string(100'000, 'b') + "\r\n\r\n", 400},
      {"POST /echo HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 400},
      {"POST /echo HTTP/1.1\r\nContent-Length: 0\r\nContent-Length: 22\r\n\r\n" + smuggled, 400},
      {"POST /echo HTTP/1.1\r\nContent-Length: 0\r\nTransfer-Encoding: chunked\r\n\r\n", 400},
      {"POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400},
      {"POST /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: "
       "99999999999999999999\r\n\r\n",
       413},
      {"PUT /echo HTTP/1.1\r\nContent-Length: 22\r\n\r\n" + smuggled, 405},
      {"POST /nowhere HTTP/1.1\r\nContent-Length: 22\r\n\r\n" + smuggled, 404},
  };
  for (const auto& [request, status] : cases) {
    SCOPED_TRACE(request.substr(0, 70));
    RawHttp one = client();
    const HttpReply reply = one.ask(request);
    EXPECT_EQ(reply.status, status);
    EXPECT_TRUE(reply.body.starts_with(R"({"code":")"));
    EXPECT_EQ(one.receive().status, 0);
  }
}

TEST_F(Http, ATricklingOrSilentClientRunsOutOfTime) {
  options_.timeout = 100ms;
  options_.idle_time = 1s;
  start();
  RawHttp silent = client();
  RawHttp slow = client();
  slow.send("POST /echo HTTP/1.1\r\nContent-Length: 9000\r\n\r\n");
  std::atomic<bool> answered = false;
  std::thread trickle([&] {
    while (!answered && slow.send("x")) std::this_thread::sleep_for(10ms);
  });
  EXPECT_THAT(slow.receive().body, HasSubstr("--http-timeout"));
  answered = true;
  trickle.join();
  EXPECT_EQ(silent.receive().status, 0);
}

TEST_F(Http, AClientThatDoesNotReadLosesItsPlace) {
  options_.timeout = 100ms;
  options_.max_connections = 1;
  start();
  RawHttp deaf = client();
  deaf.send("GET /large HTTP/1.1\r\n\r\n");
  await([&] { return !deaf.send("x"); });
  await([&] { return status_with("") == 200; });
}

TEST_F(Http, IdleConnectionsMakeWayAndBusyOnesDoNot) {
  options_.max_connections = 2;
  start();
  std::list<RawHttp> idle;
  for (int i = 0; i < 10; ++i) idle.emplace_back(address_).send("GET /ec");
  EXPECT_EQ(status_with(""), 200);
  EXPECT_EQ(idle.front().receive().status, 0);

  std::list<RawHttp> busy;
  for (int i = 1; i <= 2; ++i) {
    busy.emplace_back(address_).send("GET /hold HTTP/1.1\r\n\r\n");
    await([&] { return held_ == i; });
  }
  EXPECT_THAT(client().receive().body, HasSubstr("--max-http-connections"));
  busy.pop_front();
  await([&] { return held_ == 1; });  // Its handler saw that it had gone.
  released_ = true;
  EXPECT_EQ(busy.front().receive().body, "released");
}

TEST_F(Http, AConnectionThatFindsTooFewFilesIsToldSo) {
#ifdef WARY_SANITIZED
  GTEST_SKIP() << "the sanitizers need files of their own, and report falsely without them";
#endif
  start();
  const std::array spare{dup(STDERR_FILENO), dup(STDERR_FILENO)};  // For its two ends alone.
  for (const int file : spare) close(file);
  rlimit own{};
  getrlimit(RLIMIT_NOFILE, &own);
  const rlimit few{static_cast<rlim_t>(spare.back()) + 1, own.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  const HttpReply reply = client().receive();
  setrlimit(RLIMIT_NOFILE, &own);
  EXPECT_EQ(reply.status, 503);
  EXPECT_THAT(reply.body, HasSubstr("Too many open files"));
  EXPECT_EQ(status_with(""), 200);
}

TEST_F(Http, StoppingFinishesARequestInHandAndTakesNoMore) {
  start();
  RawHttp idle = client();
  RawHttp busy = client();
  busy.send("GET /hold HTTP/1.1\r\n\r\n");
  await([&] { return held_ == 1; });
  server_->close(http::Clock::now() + 1min);
  EXPECT_EQ(idle.get("/echo").status, 503);
  released_ = true;
  server_.reset();
  EXPECT_EQ(busy.receive().body, "released");
}

}  // namespace
}  // namespace wary::test
