// The API over HTTP, held against the same over gRPC; and the metrics of both.
#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include "tests/e2e/server_support.h"
#include "tests/service/http/raw_http.h"

namespace wary::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

template <class Message>
Message from_json(const std::string& json) {
  Message message;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &message).ok()) << json;
  return message;
}

class HttpApi : public testing::Test {
 protected:
  HttpApi() {
    server_.add_world("yard", yard());
    server_.start();
    http_.emplace(server_.http_address());
  }

  static ServerLimits limits() {
    ServerLimits limits;
    limits.max_query_rows = 2;
    return limits;
  }

  HttpReply call(const std::string& method, const std::string& body) {
    return http_->post("/wary.v1." + method, body);
  }
  // Such as "404 {...}".
  std::string outcome_of(const std::string& method, const std::string& body) {
    const HttpReply reply = call(method, body);
    return std::to_string(reply.status) + " " + reply.body;
  }
  void create(const std::string& name) {
    ASSERT_EQ(call("Worlds/CreateWorld", R"({"name":")" + name + R"(","level":"yard","replace":true,
      "profiles":[{"name":"npc","perceptions":[{"sight":{}},{"surroundings":{}}]}]})")
                  .status,
              200);
  }

  // -1 if there is no such series.
  double sample(const std::string& series) {
    const std::string text = http_->get("/metrics").body;
    const std::size_t at = text.find("\n" + series + " ");
    return at == std::string::npos ? -1 : std::stod(text.substr(at + series.size() + 2, 40));
  }

  Server server_{
      {.listen = {"127.0.0.1:0"}, .threads = 2, .limits = limits(), .http = "127.0.0.1:0"}};
  std::optional<RawHttp> http_;
};

std::string tick_of(const std::string& world, int number) {
  const std::string spawns = R"("spawns":[{"id":1,"profile":"npc","team":1},{"id":2,"team":2}],
      "orders":[{"npc":1,"flee":{"entities":[2]}}],)";
  return R"({"world":")" + world + R"(",)" + (number == 1 ? spawns : "") +
         R"("blackboardsOf":[1],"poses":{"ids":[2,99],"positions":[3,0,0.1,0,0,0]},"time":)" +
         std::to_string(number * 0.1) + "}";
}

TEST_F(HttpApi, BinaryTicksGetWhatTheyGetOverGrpc) {
  create("a");
  create("b");
  const Connection grpc(server_.address());
  int number = 0;
  for (const std::string type :
       {"application/proto", "Application/Proto; x=y", "application/proto ;x"}) {
    auto request = from_json<v1::TickRequest>(tick_of("a", ++number));
    const HttpReply reply = http_->post("/wary.v1.Worlds/Tick", request.SerializeAsString(),
                                        "Content-Type: " + type + "\r\n");
    ASSERT_EQ(reply.status, 200) << reply.body;
    EXPECT_THAT(reply.head, HasSubstr("Content-Type: application/proto\r\n"));
    v1::TickResponse got;
    ASSERT_TRUE(got.ParseFromString(reply.body));
    request.set_world("b");
    auto expected = grpc.call<v1::TickResponse>(request);
    got.clear_stats();
    expected.clear_stats();
    EXPECT_EQ(got.moves().ids_size(), 1);
    EXPECT_EQ(got.DebugString(), expected.DebugString());
  }
}

TEST_F(HttpApi, ABinaryCallsErrorsAreJson) {
  const auto outcome = [&](const std::string& body) {
    const HttpReply reply =
        http_->post("/wary.v1.Worlds/Tick", body, "Content-Type: application/proto\r\n");
    EXPECT_THAT(reply.head, HasSubstr("Content-Type: application/json"));
    return std::to_string(reply.status) + " " + reply.body;
  };
  EXPECT_THAT(outcome("\xFF\xFF"), StartsWith(R"(400 {"code":"invalid_argument")"));
  EXPECT_THAT(outcome(from_json<v1::TickRequest>(tick_of("none", 1)).SerializeAsString()),
              StartsWith(R"(404 {"code":"not_found")"));
}

TEST_F(HttpApi, TicksGetWhatTheyGetOverGrpc) {
  create("a");
  create("b");
  const Connection grpc(server_.address());
  for (int number = 1; number <= 5; ++number) {
    auto by_http = from_json<v1::TickResponse>(call("Worlds/Tick", tick_of("a", number)).body);
    auto by_grpc = grpc.call<v1::TickResponse>(from_json<v1::TickRequest>(tick_of("b", number)));
    by_http.clear_stats();
    by_grpc.clear_stats();
    EXPECT_EQ(by_http.DebugString(), by_grpc.DebugString());
    EXPECT_EQ(by_http.moves().ids_size(), 1);
    EXPECT_EQ(by_http.rejected_size(), 1);
  }
}

TEST_F(HttpApi, ALevelComesAsOneChunk) {
  EXPECT_THAT(outcome_of("Worlds/UploadLevel", R"({"name":"floor","parts":{},"meshes":[
      {"name":"m","vertices":[-9,0,-9,9,0,-9,0,0,9],"indices":[0.0,1.0,2.0]}]})"),
              HasSubstr(R"("triangles":"1")"));
  call("Worlds/CreateWorld", R"({"name":"w","level":"floor","profiles":{}})");
  const HttpReply hits = call("Queries/FindGround", R"({"world":"w","positions":[0,2,0]})");
  EXPECT_NEAR(from_json<v1::Hits>(hits.body).distances().at(0), 2, 1e-4);
}

TEST_F(HttpApi, ErrorsAreConnects) {
  EXPECT_EQ(outcome_of("Worlds/Tick", R"({"world":"x"})"),
            R"(404 {"code":"not_found","message":"world: no world is named \"x\""})");
  const std::array<const char*, 4> cases[] = {
      {"Worlds/Tick", R"({"wrold":"x"})", R"(400 {"code":"invalid_argument")", "mean world?"},
      {"Worlds/DeleteLevel", R"({"name":"yard"})", R"(400 {"code":"failed_precondition")", "uses"},
      {"Worlds/CreateWorld", R"({"name":"yard","level":"yard"})", R"(409 {"code":"already_exists")",
       "replace"},
      {"Queries/FindGround", R"({"world":"yard","positions":[0,0,0,0,0,0,0,0,0]})",
       R"(429 {"code":"resource_exhausted")", "--max-query-rows"},
      {"Worlds/StreamTicks", "", R"(501 {"code":"unimplemented")", "Worlds/Tick"},
      {"Worlds/Raycast", "", R"(404 {"code":"unimplemented")", "mean /wary.v1.Queries/Raycast?"},
      {"Worlds/ListWorld", "", R"(404 {"code":"unimplemented")", "Worlds/ListWorlds?"},
  };
  for (const auto& [method, body, start, cause] : cases) {
    EXPECT_THAT(outcome_of(method, body), testing::AllOf(StartsWith(start), HasSubstr(cause)));
  }
  EXPECT_EQ(http_->get("/wary.v1.Worlds/ListWorlds").status, 405);
  EXPECT_EQ(http_->get("/health", "Host: site.example\r\n").status, 403);
}

TEST_F(HttpApi, MetricsAddUpWhatRepliesSay) {
  create("a");
  double traces = 0;
  double perceiving = 0;
  for (int number = 1; number <= 3; ++number) {
    const auto reply = from_json<v1::TickResponse>(call("Worlds/Tick", tick_of("a", number)).body);
    traces += reply.stats().traces();
    perceiving += reply.stats().phase_seconds().perceive();
  }
  EXPECT_GT(traces, 0);
  EXPECT_EQ(sample(R"(wary_tick_traces_total{world="a"})"), traces);
  EXPECT_NEAR(sample(R"(wary_tick_phase_seconds_total{world="a",phase="perceive"})"), perceiving,
              1e-9);
  EXPECT_EQ(sample(R"(wary_tick_seconds_bucket{world="a",le="+Inf"})"), 3);
  EXPECT_EQ(sample(R"(wary_tick_rejected_rows_total{world="a"})"), 3);
  EXPECT_EQ(sample(R"(wary_world_entities{world="a"})"), 2);
  EXPECT_EQ(sample("wary_worlds"), 2);
  EXPECT_GT(sample("process_resident_memory_bytes"), 1e6);

  call("Worlds/Tick", R"({"world":"a","time":9,"traceBudget":0})");
  EXPECT_GT(sample(R"(wary_tick_deferred_jobs{world="a"})"), 0);
  EXPECT_EQ(sample(R"(wary_tick_over_budget_total{world="a"})"), 1);

  call("Worlds/Tick", "not JSON");
  Connection(server_.address()).status(Text("world: 'a' time: 0").as<v1::TickRequest>());
  EXPECT_EQ(sample(R"(wary_refused_calls_total{method="Tick",code="INVALID_ARGUMENT"})"), 2);
  EXPECT_EQ(sample(R"(wary_call_seconds_count{method="Tick"})"), 4);
}

TEST_F(HttpApi, NoNamePutsAControlCharacterInTheMetrics) {
  create(R"(a\u001b\r\u0000\u009b)");
  create(R"(a\\x1b\\x0d\\x00\\u009b)");  // Its spelling, as a name.
  const std::string series = R"(wary_world_entities{world="a\\x1b\\x0d\\x00\\u009b")";
  EXPECT_EQ(sample(series + R"(,escaped="true"})"), 0);
  EXPECT_EQ(sample(series + "}"), 0);
  EXPECT_THAT(
      http_->get("/metrics").body,
      testing::Each(testing::AnyOf('\n', testing::AllOf(testing::Ge(' '), testing::Le('~')))));
}

TEST_F(HttpApi, AWorldsSeriesAreEscapedAndEndWithIt) {
  const std::string name = R"(odd\"\\\n} 1)";  // JSON and Prometheus escape these alike.
  const std::string ticks = "wary_tick_seconds_count{world=\"" + name + "\"}";
  create(name);
  call("Worlds/Tick", tick_of(name, 1));
  EXPECT_EQ(sample(ticks), 1);
  create(name);
  EXPECT_EQ(sample(ticks), 0);
  call("Worlds/DeleteWorld", R"({"name":")" + name + "\"}");
  call("Worlds/Tick", tick_of(name, 1));
  call("Worlds/odd", "");
  EXPECT_THAT(http_->get("/metrics").body, Not(HasSubstr("odd")));
}

}  // namespace
}  // namespace wary::test
