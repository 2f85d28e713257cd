// `wary serve` as an operator meets it: tokens, TLS, health, draining and the log.
#include <csignal>
#include <cstdlib>
#include <list>
#include <sstream>
#include <thread>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <sys/stat.h>

#include "tests/e2e/cli_program.h"
#include "tests/service/http/raw_http.h"

namespace wary::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kToken = "0123456789abcdef%41-token";
constexpr const char* kListWorlds = "/wary.v1.Worlds/ListWorlds";

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Operator : public Cli {
 protected:
  ~Operator() override {
    if (server_ != 0) stop(SIGKILL);
  }

  // On free loopback ports, unless the variables say otherwise. Its log goes to "log".
  void serve(const Words& flags = {}, const Words& variables = {}) {
    server_ = start(Words{"serve"} + flags,
                    variables + Words{"WARY_LISTEN=127.0.0.1:0", "WARY_HTTP=127.0.0.1:0"});
    await_words("listening on");
    fs::rename(folder_ / "err", folder_ / "log");
    grpc_ = logged_after("listening on ");
    http_ = logged_after("serving HTTP on ");
  }

  std::string logged_after(const std::string& words) const {
    const std::string log = read("log");
    if (log.find(words) == std::string::npos) return "";
    const std::size_t start = log.find(words) + words.size();
    return log.substr(start, log.find_first_of("\"\n", start) - start);
  }

  int stop(int signal = SIGTERM) {
    kill(server_, signal);
    return finish(std::exchange(server_, 0)).code;
  }

  // Its standard output.
  std::string shell(const std::string& line) const {
    const std::string whole = "cd " + folder_.string() + " && (" + line + ") >shell 2>/dev/null";
    // NOLINTNEXTLINE(bugprone-command-processor): the lines are this file's own.
    return std::system(whole.c_str()) == 0 ? read("shell") : "failed";
  }

  // NAME.pem and NAME.key, for localhost, and its own issuer.
  void make_certificate(const std::string& name) const {
    ASSERT_EQ(shell("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                    "-addext subjectAltName=DNS:localhost -subj /CN=" +
                    name + " -keyout " + name + ".key -out " + name + ".pem"),
              "");
  }

  void churn_worlds(int rounds) const {
    RawHttp client(http_);
    for (int i = 0; i < rounds; ++i) {
      client.post("/wary.v1.Worlds/CreateWorld",
                  R"({"name":")" + name_ + R"(","level":"default"})");
      ASSERT_EQ(client.post("/wary.v1.Worlds/DeleteWorld", R"({"name":")" + name_ + "\"}").status,
                200);
    }
  }

  pid_t server_ = 0;
  std::string grpc_;
  std::string http_;
  std::string name_ = R"(a\"\n{}%s\u001b\u009b\u2028é)" + std::string(200, 'x');  // In JSON.
};

TEST_F(Operator, ATokenGuardsBothFrontEndsAndIsNeverLogged) {
  write("token", std::string("\xEF\xBB\xBF") + kToken + "\r\n");
  serve({"--token-file", "token", "--log-level", "debug", "--metrics", "127.0.0.1:0"});
  const Words list = {"level", "list", "--to", grpc_};
  const std::string variable = std::string("WARY_TOKEN=") + kToken;
  expect_failure(list, 1, "--token-file or WARY_TOKEN");
  EXPECT_THAT(run(list, {variable + "x"}).err, HasSubstr("not this server's token"));
  EXPECT_EQ(run(list, {variable}).code, 0);
  EXPECT_EQ(run(list + Words{"--token-file", "token"}, {"WARY_TOKEN=old"}).code, 0);
  const Words upload = {"level", "upload", "yard.obj", "--name", "yard", "--to", grpc_};
  expect_failure(upload, 1, "needs its token");
  EXPECT_EQ(
      run({"load", "yard.obj", "--npcs", "5", "--seconds", "0.1", "--to", grpc_}, {variable}).code,
      0);
  EXPECT_EQ(run({"health", "--to", grpc_, "--timeout", "60"}).code, 0);

  const std::string header = std::string("Authorization: Bearer ") + kToken + "\r\n";
  EXPECT_EQ(RawHttp(http_).post(kListWorlds, "").status, 401);
  EXPECT_EQ(RawHttp(http_).post(kListWorlds, "", header).body, "{}");
  EXPECT_EQ(RawHttp(http_).get("/metrics").status, 401);
  EXPECT_EQ(RawHttp(http_).get("/health").status, 200);

  const std::string scraped = logged_after("serving metrics on ");
  EXPECT_THAT(
      RawHttp(scraped).get("/metrics").body,
      HasSubstr(R"(wary_refused_calls_total{method="ListLevels",code="UNAUTHENTICATED"} 2)"));
  EXPECT_EQ(RawHttp(scraped).post(kListWorlds, "", header).status, 404);
  EXPECT_EQ(stop(), 0);
  EXPECT_THAT(read("log"), Not(HasSubstr(kToken)));
}

TEST_F(Operator, MutualTlsLetsInOnlyAKnownCertificate) {
  for (const char* name : {"server", "game", "stranger"}) make_certificate(name);
  shell(R"(cat server.key server.pem | sed 's/^/  /; s/$/\r/' >both.pem)");
  serve({"--tls-cert", "both.pem", "--tls-key", "both.pem", "--tls-client-ca", "game.pem"});
  const Words list = {"level", "list", "--to", grpc_};
  const Words trust = {"--tls-ca", "server.pem", "--tls-server-name", "localhost"};
  const auto as = [](const std::string& who) {
    return Words{"--tls-client-cert", who + ".pem", "--tls-client-key", who + ".key"};
  };
  EXPECT_EQ(run(list + trust + as("game")).code, 0);
  EXPECT_EQ(run(Words{"health", "--timeout", "60", "--to", grpc_} + trust + as("game")).code, 0);
  expect_failure(list + trust + as("stranger"), 1, "--tls-");
  expect_failure(list + trust, 1, "--tls-");
  expect_failure(list + Words{"--tls-ca", "stranger.pem"} + as("game"), 1, "--tls-");
  expect_failure(list, 1, "--tls-");

  const std::string curl = "curl -q -sf --noproxy '*' --cacert server.pem -d {} https://localhost" +
                           http_.substr(http_.find(':')) + kListWorlds;
  EXPECT_EQ(shell(curl + " --cert game.pem --key game.key"), "{}");
  EXPECT_EQ(shell(curl + " --cert stranger.pem --key stranger.key"), "failed");
  EXPECT_EQ(shell(curl), "failed");
  EXPECT_EQ(RawHttp(http_).post(kListWorlds, "").status, 0);
}

TEST_F(Operator, ABadSecretIsNamedAtTheStart) {
  for (const char* name : {"a", "b"}) make_certificate(name);
  shell(
      "openssl pkey -in a.key -aes128 -passout pass:four -out locked.key; head -4 a.pem >cut.pem");
  write("blank", " \n");
  write("two", "one\ntwo\n");
  const Words serve = {"serve", "--listen", "127.0.0.1:0", "--http", "off"};
  const auto tls = [&](const char* certificate, const char* key) {
    return serve + Words{"--tls-cert", certificate, "--tls-key", key};
  };
  expect_failure(serve + Words{"--token-file", "blank"}, 1, "blank: it holds no token");
  expect_failure(serve + Words{"--token-file", "two"}, 1, "a token is one line");
  expect_failure(serve + Words{"--token-file", "absent"}, 1, "absent: No such file");
  expect_failure(serve + Words{"--tls-cert", "a.pem"}, 1, "go together");
  expect_failure(serve + Words{"--tls-client-ca", "a.pem"}, 1, "needs --tls-cert");
  expect_failure(tls("a.pem", "b.key"), 1, "is not the key of");
  expect_failure(tls("a.key", "a.pem"), 1, "a.key: it holds no certificate");
  expect_failure(tls("cut.pem", "a.key"), 1, "certificate 1 is damaged");
  expect_failure(tls("a.pem", "locked.key"), 1, "passphrase");
  for (const std::string flag : {"--token-file", "--tls-client-ca", "--record"}) {
    expect_failure(serve + Words{flag, ""}, 2, flag + " is empty");
  }
}

TEST_F(Operator, AVariableListsThePatternsOfARepeatedFlag) {
  std::string level = "v 0 0 0\nv 1 0 0\nv 0 0 1\n";
  for (const char* name : {"floor", "door", "lift", "sky", "fog"}) {
    level += std::string("o ") + name + "\nf 1 2 3\n";
  }
  write("named.obj", level);
  serve({"named.obj"}, {"WARY_MOVABLE=door,lift", "WARY_EXCLUDE=sky, fog", "WARY_TOKEN_FILE="});
  EXPECT_THAT(read("log"), HasSubstr("built: 3 triangles, 2 parts"));
}

TEST_F(Operator, ASettingThatDoesNothingIsNamedInTheLog) {
  serve({"--record-max-mib", "5"},
        {"WARY_MAX_ENTITES=5", "WARY_TOKN=a-secret", "WARY_PORT=7451", "WARY_MAX_WORLDS=3",
         "WARY_TLS_CA=for-health.pem", "WARY_UNSET=", "WARY_SERVICE_HOST=10.0.0.1",
         "WARY_POOL_PORT=tcp://10.0.0.1:7451", "WARY_POOL_PORT_7451_TCP_PROTO=tcp"});
  const std::string log = read("log");
  for (const char* said :
       {"WARY_MAX_ENTITES is no setting, and is ignored; did you mean WARY_MAX_ENTITIES?",
        "did you mean WARY_TOKEN?", "mutual TLS needs WARY_TLS_CLIENT_CA",
        "WARY_PORT is no setting", "--record-max-mib does nothing without --record"}) {
    EXPECT_THAT(log, HasSubstr(said));
  }
  for (const char* unsaid : {"a-secret", "WARY_MAX_WORLDS", "WARY_TLS_CA is no", "WARY_UNSET",
                             "WARY_SERVICE", "WARY_POOL"}) {
    EXPECT_THAT(log, Not(HasSubstr(unsaid)));
  }
}

TEST_F(Operator, HealthFollowsTheServerFromStartToDrain) {
  const std::string socket = "unix:" + (folder_ / "socket").string();
  const Words variables = {"WARY_LISTEN=127.0.0.1:0, " + socket, "WARY_DRAIN_SECONDS=600"};
  const Words health = {"health", "--json", "--timeout", "60"};
  const auto status = [&](const Words& flags, int code) {
    const Outcome outcome = run(health + flags, variables);
    EXPECT_EQ(outcome.code, code) << outcome.err;
    EXPECT_EQ(json::parse(outcome.out)["address"], socket);
    return json::parse(outcome.out)["status"];
  };
  EXPECT_EQ(status({}, 1), "NO_ANSWER");
  const pid_t waiting = start(health + Words{"--wait"}, variables);
  fs::remove(folder_ / "err");
  serve({}, variables);
  EXPECT_EQ(finish(waiting).code, 0);
  EXPECT_EQ(status({}, 0), "SERVING");

  expect_failure({"health", "--to", "7451"}, 2, "is not an address");

  kill(server_, SIGSTOP);
  expect_failure({"health", "--to", grpc_, "--timeout", "0.2"}, 1, "took too long");
  kill(server_, SIGCONT);

  kill(server_, SIGTERM);
  while (RawHttp(http_).get("/health").status == 200) std::this_thread::yield();
  EXPECT_EQ(RawHttp(http_).get("/health").body, R"({"status":"NOT_SERVING"})");
  EXPECT_EQ(status({}, 1), "NOT_SERVING");
  RawHttp open(http_);
  EXPECT_EQ(open.post(kListWorlds, "").status, 200);
  EXPECT_EQ(stop(), 0);  // A second signal ends the wait.
}

TEST_F(Operator, ASignalWhileItsFileIsReadEndsItCleanly) {
  std::string level = "v 0 0 0\nv 1 0 0\nv 0 0 1\n";
  for (int i = 0; i < 2'000'000; ++i) level += "f 1 2 3\n";
  write("long.obj", level);
  server_ = start({"serve", "long.obj", "--listen", "127.0.0.1:0", "--http", "off"});
  // Until it catches SIGTERM, which is 0x4000 in this mask.
  const std::string caught = "/proc/" + std::to_string(server_) + "/status";
  ASSERT_EQ(shell("timeout 60 sh -c 'until grep -q \"^SigCgt.*[4-7c-f]...$\" " + caught +
                  "; do sleep 0.01; done'"),
            "");
  EXPECT_EQ(stop(), 0);
}

TEST_F(Operator, ItListensAgainAfterRunningOutOfFiles) {
#if defined(__SANITIZE_ADDRESS__) || defined(WARY_TSAN)
  GTEST_SKIP() << "the sanitizers need files of their own, and report falsely without them";
#endif
  rlimit own{};
  getrlimit(RLIMIT_NOFILE, &own);
  const rlimit low{256, own.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  serve();
  setrlimit(RLIMIT_NOFILE, &own);
  const rlimit few{48, 48};
  rlimit raised{};
  ASSERT_EQ(prlimit(server_, RLIMIT_NOFILE, &few, &raised), 0);
  EXPECT_EQ(raised.rlim_cur, own.rlim_max);
  {
    std::list<RawHttp> connections;
    while (connections.size() < few.rlim_max) connections.emplace_back(grpc_);
    fs::create_hard_link(folder_ / "log", folder_ / "err");
    await_words("new connections must wait: Too many open files");
    fs::remove(folder_ / "err");
  }
  EXPECT_EQ(run({"health", "--to", grpc_, "--timeout", "60"}).code, 0);
  EXPECT_EQ(stop(), 0);
}

TEST_F(Operator, AClientCannotFloodTheLogOrForgeALine) {
  serve({"yard.obj", "--log-format", "json", "--threads", "1"});
  const auto start = std::chrono::steady_clock::now();
  churn_worlds(600);
  EXPECT_EQ(stop(), 0);
  const auto seconds = (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1);

  int about_worlds = 0;
  int dropped = 0;
  std::istringstream lines(read("log"));
  for (std::string line; std::getline(lines, line);) {
    EXPECT_THAT(line, Not(testing::ContainsRegex("\x1b|\xC2\x9B|\xE2\x80\xA8")));
    const std::string message = json::parse(line).at("message");
    if (message.starts_with(R"(world "a\"\x0a{}%s)")) ++about_worlds;
    if (message.starts_with("log lines dropped: ")) dropped += std::stoi(message.substr(19));
  }
  EXPECT_LE(about_worlds, 500 + seconds + 1);
  EXPECT_EQ(about_worlds + dropped, 1200);
  EXPECT_THAT(read("log"), HasSubstr(R"("level":"info","message":"stopped"})"));
}

TEST_F(Operator, ALogThatNobodyReadsHoldsNothingUp) {
  const fs::path pipe = folder_ / "err";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int unread = open(pipe.c_str(), O_RDWR | O_CLOEXEC);
  fcntl(unread, F_SETPIPE_SZ, 4096);
  http_ = "unix:" + (folder_ / "http").string();
  grpc_ = "unix:" + (folder_ / "grpc").string();
  server_ = start({"serve", "yard.obj", "--threads", "1", "--listen", grpc_, "--http", http_});
  fs::remove(pipe);
  ASSERT_EQ(run({"health", "--to", grpc_, "--wait", "--timeout", "120"}).code, 0);
  churn_worlds(100);  // Some 50,000 bytes of log.
  EXPECT_EQ(RawHttp(http_).post("/wary.v1.Worlds/Tick", R"({"world":"default"})").status, 200);
  EXPECT_EQ(stop(), 0);
  close(unread);
}

}  // namespace
}  // namespace wary::test
