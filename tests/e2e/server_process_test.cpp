// Addresses, and `wary serve` as a process.
#include "service/tools/client/server_process.h"

#include <csignal>
#include <fstream>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "tests/e2e/server_support.h"
#include "tests/service/http/raw_http.h"

namespace wary::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Only checks the address: nothing listens before start().
std::string claim(const ServerOptions& options) {
  try {
    const Server server(options);
    return "OK";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string claim(const std::string& address) { return claim(ServerOptions{.listen = {address}}); }

TEST(ServerAddresses, MalformedAndRemoteOnesAreRefused) {
  for (const char* address : {"7451", ":7451", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:x"}) {
    EXPECT_THAT(claim(address), HasSubstr("HOST:PORT or unix:PATH"));
  }
  EXPECT_THAT(claim("::1:7451"), HasSubstr("brackets"));
  EXPECT_THAT(claim("0.0.0.0:0"), HasSubstr("--allow-remote"));
  EXPECT_THAT(claim("[::]:0"), HasSubstr("--allow-remote"));
  const TemporaryFolder folder;
  EXPECT_THAT(claim("unix:" + folder / std::string(200, 'x')), HasSubstr("1 to 107 bytes"));
  EXPECT_THAT(claim("unix:" + folder / "no/socket"), HasSubstr("No such file"));
}

TEST(ServerAddresses, ASecondServerIsRefusedAndTheFirstGoesOn) {
  const TemporaryFolder folder;
  Server first({.listen = {"unix:" + folder / "socket", "127.0.0.1:0"}});
  first.start();
  for (const std::string& address : first.addresses()) {
    EXPECT_EQ(claim(address), "cannot listen on " + address + ": it is in use");
    EXPECT_EQ(Connection(address).status(v1::ListWorldsRequest()), "OK");
  }
  const fs::perms others = fs::perms::group_all | fs::perms::others_all;
  EXPECT_EQ(fs::status(folder / "socket").permissions() & others, fs::perms::none);
  fs::remove(folder / "socket.lock");
  EXPECT_THAT(claim(first.address()), HasSubstr("in use"));

  first.stop();
  EXPECT_TRUE(fs::is_empty(folder / ""));
}

TEST(ServerAddresses, ARemoteOneNeedsATokenOrTheFlagUnlessItIsForMetrics) {
  const ServerOptions grpc{.listen = {"0.0.0.0:0"}};
  const ServerOptions http{.listen = {"127.0.0.1:0"}, .http = "0.0.0.0:0"};
  for (ServerOptions options : {grpc, http}) {
    options.metrics = "0.0.0.0:0";
    EXPECT_THAT(claim(options), HasSubstr("other machines could reach it"));
    options.allow_remote = true;
    EXPECT_EQ(claim(options), "OK");
    options.allow_remote = false;
    options.token = "0123456789abcdef";
    EXPECT_EQ(claim(options), "OK");
  }
  EXPECT_EQ(claim(ServerOptions{.listen = {"127.0.0.1:0"}, .metrics = "0.0.0.0:0"}), "OK");
}

TEST(ServerAddresses, AnHttpOneIsHeldLikeAnyOther) {
  const TemporaryFolder folder;
  Server first(
      {.listen = {"127.0.0.1:0"}, .http = "unix:" + folder / "http", .metrics = "127.0.0.1:0"});
  first.start();
  for (const std::string& address : {first.http_address(), first.metrics_address()}) {
    EXPECT_EQ(claim(ServerOptions{.listen = {"127.0.0.1:0"}, .http = address}),
              "--http: cannot listen on " + address + ": it is in use");
    EXPECT_EQ(RawHttp(address).get("/health").status, 200);
  }
  const fs::perms others = fs::perms::group_all | fs::perms::others_all;
  EXPECT_EQ(fs::status(folder / "http").permissions() & others, fs::perms::none);
  first.stop();
  EXPECT_TRUE(fs::is_empty(folder / ""));
}

TEST(ServerAddresses, AFileAtTheSocketsPathIsLeftAlone) {
  const TemporaryFolder folder;
  std::ofstream(folder / "notes") << "keep";
  EXPECT_THAT(claim("unix:" + folder / "notes"), HasSubstr("something else is at that path"));
  EXPECT_EQ(fs::file_size(folder / "notes"), 4);
}

TEST(Serve, AFileBecomesTheDefaultWorldAndVariablesSetLimits) {
  const TemporaryFolder folder;
  std::ofstream(folder / "floor.obj") << "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n";
  setenv("WARY_MAX_ENTITIES", "1", 1);
  const ServerProcess server(
      {folder / "floor.obj", "--frame", "unreal", "--http", "off", "--max-worlds", "3", "--plain"},
      WARY_PROGRAM);
  unsetenv("WARY_MAX_ENTITIES");
  const Connection client(server.address());
  const auto hits = client.call<v1::Hits>(
      Text("world: 'default' positions: [0, 0, 250]").as<v1::FindGroundRequest>());
  EXPECT_NEAR(hits.distances(0), 250, 0.01);
  const auto reply = client.call<v1::TickResponse>(
      Text("world: 'default' spawns [{id: 1}, {id: 2}]").as<v1::TickRequest>());
  EXPECT_THAT(reply.rejected().at(0).reason(), HasSubstr("--max-entities"));
  EXPECT_EQ(client.call<v1::ServerInfo>(v1::GetServerInfoRequest()).limits().max_worlds(), 3);
  EXPECT_TRUE(client.call<v1::ServerInfo>(v1::GetServerInfoRequest()).plain());
}

// Sends `signal`, and returns the status that the process ends with, which stays to be collected.
int end_with(const ServerProcess& server, int signal) {
  kill(server.pid(), signal);
  siginfo_t info{};
  waitid(P_PID, server.pid(), &info, WEXITED | WNOWAIT);
  return info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
}

TEST(Serve, ASignalEndsItCleanlyThoughAStreamIsOpen) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const ServerProcess server({}, WARY_PROGRAM);
    const Connection client(server.address());
    Call stream = client.open("/wary.v1.Worlds/StreamTicks");
    stream.send(v1::TickRequest());
    ASSERT_TRUE(stream.receive_bytes());
    EXPECT_EQ(end_with(server, signal), 0);
    EXPECT_FALSE(fs::exists(server.address().substr(5)));
  }
}

TEST(Serve, TheSocketOfAKilledServerCanBeTakenOver) {
  const ServerProcess killed({}, WARY_PROGRAM);
  ASSERT_EQ(end_with(killed, SIGKILL), -SIGKILL);
  Server next({.listen = {killed.address()}});
  next.start();
  EXPECT_EQ(Connection(next.address()).status(v1::ListWorldsRequest()), "OK");
}

}  // namespace
}  // namespace wary::test
