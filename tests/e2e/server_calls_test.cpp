// Every call but the tick, through gRPC.
#include <thread>

#include <gmock/gmock.h>
#include <google/protobuf/unknown_field_set.h>

#include "tests/e2e/server_support.h"
#include "tests/support/level_builder.h"

namespace wary::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kUpload = "/wary.v1.Worlds/UploadLevel";

template <class Reply, class Request>
Reply ask(const YardServer& server, const std::string& fields) {
  return server.client().call<Reply>(YardServer::about<Request>(fields));
}

template <class Request>
std::string status(const YardServer& server, const std::string& fields) {
  return server.client().status(YardServer::about<Request>(fields));
}

int level_count(const Connection& client) {
  return client.call<v1::ListLevelsResponse>(v1::ListLevelsRequest()).levels_size();
}

// Two triangles for each of `side` squared square metres.
LevelData tiles(int side) {
  LevelBuilder level;
  for (int x = 0; x < side; ++x) {
    for (int z = 0; z < side; ++z) level.floor({x, z}, {x + 1, z + 1}, (x + z) % 2);
  }
  return level;
}

TEST(ServerCalls, LevelsAndWorldsComeAndGoOverTcpAndTheSocketAlike) {
  const YardServer server;
  const Connection tcp(server.tcp_address());
  const v1::Level level = tcp.upload("tiles", tiles(200));  // Several chunks.
  EXPECT_EQ(level.triangles(), 80'000);
  EXPECT_EQ(server.client().upload("tiles", tiles(200)).digest(), level.digest());
  const v1::GetLevelRequest get = Text("name: 'tiles'");
  EXPECT_EQ(tcp.call<v1::Level>(get).max().x(), 200);
  EXPECT_EQ(level_count(tcp), 2);

  const v1::CreateWorldRequest create = Text("name: 'a' level: 'tiles'");
  const v1::DeleteWorldRequest delete_world = Text("name: 'a'");
  const v1::DeleteLevelRequest delete_level = Text("name: 'tiles'");
  EXPECT_EQ(tcp.call<v1::World>(create).level(), "tiles");
  EXPECT_THAT(server.client().status(create), StartsWith("ALREADY_EXISTS"));
  EXPECT_EQ(server.world().name(), "a");
  EXPECT_THAT(tcp.status(delete_level), StartsWith("FAILED_PRECONDITION"));
  EXPECT_EQ(tcp.status(delete_world), "OK");
  EXPECT_THAT(tcp.status(delete_world), StartsWith("NOT_FOUND"));
  EXPECT_EQ(tcp.status(delete_level), "OK");
  EXPECT_EQ(tcp.status(get), "NOT_FOUND name: no level is named \"tiles\"");
}

TEST(ServerCalls, ABrokenUploadLeavesNothingBehind) {
  const YardServer server({.max_request_bytes = 1 << 16});
  const v1::LevelChunk first =
      Text("name: 'half' meshes {vertices: [0,0,0, 1,0,0, 0,0,1] indices: [0,1,2]}");
  const auto broken_by = [&](const std::function<void(Call&)>& fault) {
    Call call = server.client().open(kUpload);
    call.send(first);
    fault(call);
    std::string status = call.finish();
    EXPECT_EQ(level_count(server.client()), 1) << status;
    return status;
  };
  EXPECT_THAT(broken_by([](Call& call) { call.send_bytes("\xff\xff"); }),
              StartsWith("INVALID_ARGUMENT the request is not a wary.v1.LevelChunk"));
  EXPECT_THAT(broken_by([](Call& call) { call.send_bytes(std::string(100'000, 'x')); }),
              HasSubstr("--max-request-bytes"));
  for (int i = 0; i < 50; ++i) {  // These two race with the end of the stream.
    EXPECT_THAT(broken_by([](Call& call) { call.send_bytes(std::string(1'000'000, 'x')); }),
                StartsWith("RESOURCE_EXHAUSTED"));
    const auto cancel = [&](Call& call) {
      server.world();  // A round trip, so that the server is reading.
      call.cancel();
    };
    EXPECT_THAT(broken_by(cancel), StartsWith("CANCELLED"));
  }
  EXPECT_EQ(server.client().upload("half", yard()).triangles(), 8);
  EXPECT_EQ(level_count(server.client()), 2);
}

TEST(ServerCalls, AUnaryCallTakesExactlyOneRequest) {
  const YardServer server;
  const auto status_with = [&](int requests) {
    Call call = server.client().open("/wary.v1.Worlds/Tick");
    for (int i = 0; i < requests; ++i) {
      call.send(YardServer::about<v1::TickRequest>("sequence: 1 spawns { id: 1 }"));
    }
    call.done_sending();
    return call.finish();
  };
  EXPECT_EQ(status_with(0), "INVALID_ARGUMENT no request came");
  EXPECT_EQ(status_with(2), "INVALID_ARGUMENT this call takes one request, and more came");
  EXPECT_EQ(server.world().entities(), 0);
  EXPECT_EQ(status_with(1), "OK");
  EXPECT_EQ(server.world().entities(), 1);
}

TEST(ServerCalls, TwentyWorldsHoldOneBvh) {
  const YardServer server;
  const auto info = [&] {
    return server.client().call<v1::ServerInfo>(v1::GetServerInfoRequest());
  };
  const std::uint64_t before = info().bvh_bytes();
  server.client().upload("tiles", tiles(100));
  const std::uint64_t one = info().bvh_bytes() - before;
  EXPECT_GT(one, 20'000 * 16);
  for (int i = 0; i < 20; ++i) {
    const v1::CreateWorldRequest create = Text("level: 'tiles' name: '" + std::to_string(i) + "'");
    ASSERT_EQ(server.client().status(create), "OK");
  }
  EXPECT_LT(info().bvh_bytes() - before, one + one / 10);
}

TEST(ServerCalls, InfoGivesEveryLimit) {
  const YardServer server({.max_worlds = 7, .max_idle_seconds = 600}, 3);
  const auto info = server.client().call<v1::ServerInfo>(v1::GetServerInfoRequest());
  EXPECT_THAT(info.version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
  EXPECT_EQ(info.threads(), 3);
  EXPECT_EQ(info.limits().max_worlds(), 7);
  EXPECT_GT(info.resident_bytes(), 1 << 20);
  EXPECT_GE(info.peak_resident_bytes(), info.resident_bytes());
  std::vector<const google::protobuf::FieldDescriptor*> given;
  v1::Limits::GetReflection()->ListFields(info.limits(), &given);
  EXPECT_EQ(given.size(), v1::Limits::descriptor()->field_count());
}

TEST(ServerCalls, RaysSayWhatTheyMetOnEachChannel) {
  const YardServer server;
  // At the wall, the glass, the door, the sky, and the wall again.
  const std::string rays = R"(starts: [0,1,0,  0,1,0,    0,1,0,   0,1,0,  5,1,0]
                              ends:   [20,1,0, -20,1,0,  0,1,20,  0,9,0,  20,1,0] )";
  const auto hits = ask<v1::Hits, v1::RaycastRequest>(server, rays);
  EXPECT_THAT(hits.hit(), ElementsAre(true, true, true, false, true));
  EXPECT_THAT(hits.distances(), testing::Pointwise(FloatNear(1e-4), {10, 10, 10, 8, 5}));
  EXPECT_EQ(xyz_at(hits.normals(), 3), Vec3(0));
  EXPECT_THAT(hits.object_indices(), ElementsAre(0, 1, 2, -1, 0));
  EXPECT_EQ(hits.objects(1).ShortDebugString(), "mesh: \"glass\"");
  EXPECT_EQ(hits.objects(2).ShortDebugString(), "mesh: \"door\" part: \"door\"");

  server.tick("parts {name: 'door' enabled: false}");
  EXPECT_EQ(
      (ask<v1::Hits, v1::RaycastRequest>(server, rays + "channel: CHANNEL_SIGHT any_hit: true")
           .ShortDebugString()),
      "hit: true hit: false hit: false hit: false hit: true");
  EXPECT_EQ(status<v1::RaycastRequest>(server, ""), "OK");
}

TEST(ServerCalls, TheOtherQueriesAnswerRowForRow) {
  const YardServer server;
  server.tick("spawns [{id: 0 profile: 'npc'}, {id: 7 team: 1 position {x: 2}}]");
  const auto swept = ask<v1::Hits, v1::SweepRequest>(
      server, "starts: [0,2,0, 0,2,0] ends: [20,2,0, 0,9,0] radius: 1");
  EXPECT_THAT(swept.distances(), ElementsAre(FloatNear(9, 0.02), FloatNear(7, 1e-4)));
  const auto ground =
      ask<v1::Hits, v1::FindGroundRequest>(server, "positions: [1,2,3, 1,9,3] max_distance: 5");
  EXPECT_THAT(ground.hit(), ElementsAre(true, false));
  const auto near = ask<v1::OverlapResponse, v1::OverlapRequest>(
      server, "centers: [3,1,0, 40,1,0, -1,1,0] radius: 3");
  EXPECT_THAT(near.counts(), ElementsAre(2, 0, 2));
  EXPECT_THAT(near.ids(), ElementsAre(7, 0, 0, 7));
  const auto avoid = ask<v1::AvoidObstaclesResponse, v1::AvoidObstaclesRequest>(
      server, "origins: [0,0.3,0, 0,20,0]");
  EXPECT_THAT(avoid.found(), ElementsAre(true, false));
  const auto heading = ask<v1::FindClearHeadingResponse, v1::FindClearHeadingRequest>(
      server, "positions: [0,0,0, 9,0,0] headings: [5,0,0, 5,0,0]");
  EXPECT_EQ(xyz_at(heading.headings(), 0), Vec3(1, 0, 0));
  EXPECT_LT(xyz_at(heading.headings(), 1).x, 0.5);

  const std::string pairs = "positions: [12,0,5, 30,0,-30] threats: [2,0,4, 27,0,-30]";
  EXPECT_THAT((ask<v1::FindCoverResponse, v1::FindCoverRequest>(server, pairs).found()),
              ElementsAre(true, false));
  const v1::FleePlan plan = ask<v1::PlanFleeResponse, v1::PlanFleeRequest>(server, pairs).plans(1);
  EXPECT_EQ(plan.state(), v1::MOVE_STATE_MOVING);
  EXPECT_GT(plan.goal().x(), 31);
  EXPECT_EQ(xyz_at(plan.path(), 0), Vec3(30, 0, -30));
  EXPECT_EQ(xyz_at(plan.path(), plan.path_size() / 3 - 1).x, plan.goal().x());

  const auto boards =
      ask<v1::GetBlackboardsResponse, v1::GetBlackboardsRequest>(server, "owners: [7, 0]");
  EXPECT_EQ(boards.blackboards(1).entries().at("sight").enemies().at(0).id(), 7);
}

TEST(ServerCalls, RoutesComeBackFromQueriesAndOrders) {
  const YardServer server;
  const auto paths = ask<v1::FindPathResponse, v1::FindPathRequest>(
      server, "starts: [5,0,0, 5,0,0, 90,0,0] goals: [15,0,0, 70,0,0, 0,0,0]");
  EXPECT_EQ(paths.paths(0).status(), v1::ROUTE_STATUS_WHOLE);
  EXPECT_NEAR(paths.paths(0).length(), 12.5, 0.4);
  EXPECT_EQ(xyz_at(paths.paths(0).path(), 0), Vec3(5, 0, 0));
  EXPECT_EQ(paths.paths(1).status(), v1::ROUTE_STATUS_PARTIAL);
  EXPECT_EQ(paths.paths(2).status(), v1::ROUTE_STATUS_OFF_NAVMESH);

  server.tick("profiles {name: 'deer' flee {planner: PLANNER_ESCAPE}} spawns [{id: 1}, {id: 2}]");
  const v1::FleePlan plan = ask<v1::PlanFleeResponse, v1::PlanFleeRequest>(
                                server, "profile: 'deer' positions: [8,0,2] threats: [0,0,0]")
                                .plans(0);
  EXPECT_EQ(plan.state(), v1::MOVE_STATE_TO_COVER);
  EXPECT_EQ(plan.route(), v1::ROUTE_STATUS_WHOLE);
  EXPECT_GT(plan.goal().x(), 10);
  EXPECT_GE(plan.path_size(), 9);

  const auto reply = server.tick(R"(orders [
      {npc: 1 move_to {position {}}}, {npc: 2 move_to {position {} find_path: false}},
      {npc: 2 chase {entity: 1 find_path: true eight_way: true}},
      {npc: 2 flee {entities: 1 leash {radius: 5}}},
      {npc: 2 flee {entities: 1 settings {escape_range: 201}}}])");
  EXPECT_THAT(reply.moves().routes(),
              ElementsAre(v1::ROUTE_STATUS_WHOLE, v1::ROUTE_STATUS_UNSPECIFIED));
  ASSERT_EQ(reply.rejected_size(), 3);
  EXPECT_THAT(reply.rejected(0).reason(), HasSubstr("find_path: cannot go with eight_way"));
  EXPECT_THAT(reply.rejected(1).reason(), HasSubstr("leash.home: is needed"));
  EXPECT_THAT(reply.rejected(2).reason(), HasSubstr("escape_range: must be from 1 to 200"));
}

TEST(ServerCalls, ABadQueryFailsWhole) {
  const YardServer server({.max_query_rows = 2, .max_query_traces = 100, .max_sweep_length = 10});
  const auto exhausted = [](const char* flag) {
    return AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr(flag));
  };
  EXPECT_THAT(server.client().status(Text("world: 'x'").as<v1::RaycastRequest>()),
              StartsWith("NOT_FOUND world"));
  EXPECT_THAT(status<v1::RaycastRequest>(server, "starts: [0,0]"),
              HasSubstr("starts: needs three"));
  EXPECT_THAT(status<v1::RaycastRequest>(server, "starts: [0,0,0]"), HasSubstr("ends: needs 3"));
  EXPECT_THAT(status<v1::RaycastRequest>(server, "starts: [0,0,0, 0,nan,0] ends: [0,0,0, 0,0,0]"),
              StartsWith("INVALID_ARGUMENT starts[1]: must be finite, not (0, NaN, 0)"));
  EXPECT_THAT(status<v1::SweepRequest>(server, "radius: 1 height: 1.9"), HasSubstr("two radii"));
  EXPECT_THAT(status<v1::FindCoverRequest>(server, "profile: 'x'"),
              StartsWith("NOT_FOUND profile"));
  EXPECT_THAT(status<v1::PlanFleeRequest>(server, "positions: [0,0,0]"), HasSubstr("threats"));
  EXPECT_THAT(status<v1::FindClearHeadingRequest>(server, "positions: [0,0,0] headings: [0,1,0]"),
              HasSubstr("headings[0]: has no horizontal part"));
  EXPECT_THAT(status<v1::GetBlackboardsRequest>(server, "owners: 9"),
              StartsWith("NOT_FOUND owners[0]"));
  EXPECT_THAT(status<v1::FindGroundRequest>(server, "positions: [0,0,0, 0,0,0, 0,0,0]"),
              exhausted("--max-query-rows"));
  EXPECT_THAT(status<v1::AvoidObstaclesRequest>(server, "origins: [0,0,0, 0,0,0]"),
              exhausted("--max-query-traces"));
  EXPECT_THAT(status<v1::SweepRequest>(server, "radius: 1 starts: [0,0,0] ends: [11,0,0]"),
              exhausted("--max-sweep-length"));
}

TEST(ServerCalls, AnAnswerPastTheReplyLimitNamesTheFlag) {
  const YardServer server({.max_reply_bytes = 1 << 16});
  auto request = YardServer::about<v1::FindGroundRequest>("");
  request.mutable_positions()->Resize(3 * 4000, 1);
  EXPECT_THAT(server.client().status(request), HasSubstr("--max-reply-bytes"));
}

TEST(ServerCalls, AQueryHoldsItsPlaceUntilItsCallerCancels) {
  const YardServer server({.world = {.max_probe_rays = 65'536},
                           .max_query_traces = 4'000'000'000,
                           .max_query_seconds = 1e6,
                           .max_calls = 2});
  auto endless =
      YardServer::about<v1::AvoidObstaclesRequest>("avoidance {slices: 256 divisions: 256}");
  endless.mutable_origins()->Resize(3 * 60'000, 1);
  const auto patience = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  const auto ask = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (std::chrono::steady_clock::now() > patience) throw std::runtime_error("nothing changed");
    return server.client().status(v1::ListWorldsRequest());
  };
  std::vector<std::unique_ptr<Call>> calls;
  std::string said;
  while ((said = ask()) == "OK" || calls.size() < 2)
    calls.push_back(server.client().send_one(endless));
  EXPECT_THAT(said, HasSubstr("--max-calls"));
  for (const auto& call : calls) call->cancel();
  while (ask() != "OK") continue;
}

TEST(ServerCalls, AnUploadThatStallsIsCancelledAndLeavesNothing) {
  const YardServer server({.max_stall_seconds = 1.5});
  Call upload = server.client().open("/wary.v1.Worlds/UploadLevel");
  upload.send(Text("name: 'half' meshes {name: 'm'}").as<v1::LevelChunk>());
  EXPECT_EQ(upload.receive_bytes(), std::nullopt);
  EXPECT_THAT(upload.finish(), testing::StartsWith("CANCELLED"));
  EXPECT_EQ(server.client().call<v1::ListLevelsResponse>(v1::ListLevelsRequest()).levels_size(), 1);
}

// A request of one of the two standard services, which has a single field.
std::string text_field(int number, const std::string& text) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, text);
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

TEST(ServerCalls, HealthAndReflectionAnswer) {
  const YardServer server;
  for (const char* service : {"", "wary.v1.Worlds", "wary.v1.Queries"}) {
    Call health = server.client().open("/grpc.health.v1.Health/Check");
    health.send_bytes(text_field(1, service));
    health.done_sending();
    EXPECT_EQ(health.receive_bytes(), "\x08\x01");  // status: SERVING
  }
  Call reflection =
      server.client().open("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo");
  reflection.send_bytes(text_field(7, "*"));  // list_services
  EXPECT_THAT(reflection.receive_bytes(),
              Optional(AllOf(HasSubstr("wary.v1.Worlds"), HasSubstr("wary.v1.Queries"))));
  reflection.send_bytes(text_field(4, "wary.v1.Queries"));  // file_containing_symbol
  EXPECT_THAT(reflection.receive_bytes(), Optional(HasSubstr("FindClearHeading")));
  reflection.send_bytes(text_field(4, "grpc.health.v1.Health"));
  EXPECT_THAT(reflection.receive_bytes(), Optional(HasSubstr("HealthCheckResponse")));
}

}  // namespace
}  // namespace wary::test
