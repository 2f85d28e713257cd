#include <csignal>
#include <fstream>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <unistd.h>

#include "service/tools/client/server_process.h"
#include "tests/e2e/cli_program.h"

namespace wary::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The server that `program` started.
class Child {
 public:
  explicit Child(pid_t program) {
    // Each process's parent is the fourth word of its stat file.
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      std::string name;
      std::string state;
      pid_t pid = 0;
      pid_t parent = 0;
      std::ifstream(entry.path() / "stat") >> pid >> name >> state >> parent;
      if (parent == program) pid_ = pid;
    }
    if (pid_ == 0) throw std::runtime_error("the program has no child");
  }

  pid_t pid() const { return pid_; }

  bool ends() const {
    for (int i = 0; i < 1000; ++i, poll(nullptr, 0, 10)) {
      std::string word;
      std::string state = "Z";  // Also for one that is gone.
      std::ifstream("/proc/" + std::to_string(pid_) + "/stat") >> word >> word >> state;
      if (state == "Z") return true;
    }
    return false;
  }

 private:
  pid_t pid_ = 0;
};

const Words kLongLoad{"load", "--npcs", "40", "--seconds", "60"};

TEST_F(Cli, LoadMeasuresAServerOfItsOwn) {
  const json report =
      run_json({"load", "--npcs", "400", "--seconds", "1", "--threads", "3", "--frame", "unreal"});
  EXPECT_EQ(report.at("npcs"), 400);
  EXPECT_EQ(report.at("level_copies"), 2);
  EXPECT_EQ(report.at("server_threads"), 3);
  EXPECT_EQ(report.at("ticks").get<int>() + report.at("unsent_ticks").get<int>(), 30);
  EXPECT_LE(report.at("late_ticks"), report.at("ticks"));
  EXPECT_GT(report.at("p50_ms"), report.at("compute_p50_ms"));
  EXPECT_GE(report.at("p99_ms"), report.at("p50_ms"));
  EXPECT_GT(report.at("traces_per_tick"), 100);
  EXPECT_EQ(report.at("deferred_per_tick"), 0);
  EXPECT_GT(report.at("fleers_moving_share"), 0.2);
  EXPECT_GT(report.at("server_memory_mb"), 1);
  EXPECT_GT(report.at("server_cpu_cores"), 0);
  EXPECT_LE(report.at("server_cpu_cores"), std::thread::hardware_concurrency());
  EXPECT_GT(report.at("phase_ms").at("perceive"), 0);
  EXPECT_TRUE(std::filesystem::is_empty(temporary()));
}

TEST_F(Cli, LoadPlaysTheOtherMixesAndReportsItsWarmUp) {
  for (const std::string mix : {"outdoors", "horde", "town"}) {
    const json report = run_json({"load", "--mix", mix, "--npcs", "200", "--seconds", "0.3"});
    EXPECT_EQ(report["mix"], mix);
    EXPECT_EQ(report["fleers"], mix == "town" ? 0 : 50);
    EXPECT_EQ(report["triangles"] > 50'000, mix == "outdoors");
    EXPECT_GT(report["bake_seconds"], 0);
    EXPECT_GT(report["first_second_max_ms"], 0);
  }
  expect_failure({"load", "yard.obj", "--mix", "outdoors"}, 2, "takes no FILE");
}

TEST_F(Cli, LoadSplitsItsNpcsOverWorldsAndDrawsTheirTicks) {
  const ServerProcess server({}, WARY_PROGRAM);
  const std::string to = "--to=" + server.address();
  const json report = run_json({"load", "yard.obj", "--npcs", "601", "--worlds", "3", "--seconds",
                                "0.5", "--plot", "ticks.png", to});
  EXPECT_EQ(report.at("npcs"), 601);
  EXPECT_EQ(report.at("worlds"), 3);
  EXPECT_EQ(report.at("players"), 30);
  EXPECT_EQ(report.at("fleers"), 150);
  EXPECT_EQ(report.at("level_copies"), 2);
  EXPECT_EQ(report.at("ticks").get<int>() + report.at("unsent_ticks").get<int>(), 3 * 15);
  EXPECT_GT(report.at("fleers_moving_share"), 0.4);
  EXPECT_LE(report.at("fleers_moving_share"), 1);
  EXPECT_FALSE(report.contains("server_cpu_cores"));
  EXPECT_THAT(read("ticks.png"), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(run_json({"level", "list", to}).at("levels"), json::array());
}

TEST_F(Cli, LoadSearchesAsFarAsTheServersLimitsAllow) {
  // Only a stall of a whole second, twice, would keep this from holding.
  const ServerProcess server({"--max-entities", "42"}, WARY_PROGRAM);
  const json report = run_json({"load", "yard.obj", "--find-max", "--hz", "1", "--seconds", "0.1",
                                "--plot", "search.png", "--to", server.address()});
  EXPECT_EQ(report.at("max_npcs"), 40);  // And two players.
  EXPECT_EQ(report.at("npcs"), 40);
  EXPECT_EQ(report.at("holds_rate"), true);
  EXPECT_EQ(report.at("settled"), true);
  EXPECT_EQ(report.at("limited_by"), "--max-entities");
  EXPECT_GE(report.at("probes").size(), 2);
  EXPECT_THAT(read("search.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Cli, LoadsSearchDoesNotCountACrowdWhoseWorkIsDeferred) {
  const Outcome outcome = run({"load", "yard.obj", "--find-max", "--npcs", "100", "--probes", "2",
                               "--seconds", "600", "--json"},
                              {"WARY_MAX_TRACES=10"});
  const json report = json::parse(outcome.out);
  EXPECT_THAT(outcome.err, HasSubstr("defers work"));
  EXPECT_EQ(report.at("max_npcs"), 0);
  EXPECT_EQ(report.at("settled"), false);
  ASSERT_EQ(report.at("probes").size(), 2);
  for (const json& probe : report.at("probes")) {
    EXPECT_EQ(probe.at("npcs"), 100);
    EXPECT_GT(probe.at("deferred_per_tick"), 0);
    EXPECT_GT(probe.at("unsent_ticks"), 10'000);  // It gave up early.
  }
}

TEST_F(Cli, LoadSaysOneTickInTheSingular) {
  EXPECT_THAT(run({"load", "yard.obj", "--npcs", "5", "--hz", "1", "--seconds", "0.1"}).out,
              HasSubstr(" 1 tick a second."));
}

TEST_F(Cli, LoadEndsWhenTheServerCannotKeepUp) {
  const json report =
      run_json({"load", "--npcs", "8000", "--hz", "1000", "--seconds", "1", "--threads", "1"});
  EXPECT_EQ(report.at("holds_rate"), false);
  EXPECT_GT(report.at("late_ticks"), 0);
  EXPECT_EQ(report.at("ticks").get<int>() + report.at("unsent_ticks").get<int>(), 1000);
}

TEST_F(Cli, LoadLeavesARunningServerAsItFoundIt) {
  const ServerProcess server({"--max-entities", "100"}, WARY_PROGRAM);
  const std::string to = "--to=" + server.address();
  const Outcome outcome = run({"load", "yard.obj", "--npcs", "50", "--seconds", "0.2", to});
  EXPECT_THAT(outcome.out, HasSubstr("p99")) << outcome.err;
  expect_failure({"load", "--npcs", "100", to}, 1, "--max-entities");

  Words interrupted = kLongLoad;
  interrupted.push_back(to);
  const pid_t program = start(interrupted);
  await_words("Warming up");
  kill(program, SIGINT);
  EXPECT_EQ(finish(program).code, 128 + SIGINT);
  EXPECT_EQ(run_json({"level", "list", to}).at("levels"), json::array());
}

TEST_F(Cli, LoadCleansUpAfterCtrlC) {
  const pid_t program = start(kLongLoad);
  await_words("Warming up");
  const Child server(program);
  kill(program, SIGINT);
  EXPECT_EQ(finish(program).code, 128 + SIGINT);
  EXPECT_TRUE(server.ends());
  EXPECT_TRUE(std::filesystem::is_empty(temporary()));
}

TEST_F(Cli, LoadsServerDiesWithIt) {
  const pid_t program = start(kLongLoad);
  await_words("Warming up");
  const Child server(program);
  kill(program, SIGKILL);
  finish(program);
  EXPECT_TRUE(server.ends());
}

TEST_F(Cli, LoadSaysWhenItsServerDies) {
  const pid_t program = start(kLongLoad);
  await_words("Warming up");
  kill(Child(program).pid(), SIGKILL);
  const Outcome outcome = finish(program);
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("killed by signal 9"));
  EXPECT_TRUE(std::filesystem::is_empty(temporary()));
}

TEST_F(Cli, LoadAndDemoNameWhatTheyCannotDo) {
  write("wall.obj", "v 0 0 0\nv 9 0 9\nv 0 9 0\nf 1 2 3\n");
  expect_failure({"load", "wall.obj"}, 1, "no floor");
  expect_failure({"demo", "wall.obj"}, 1, "no floor");
  expect_failure({"load", "--npcs", "0"}, 2, "--npcs");
  expect_failure({"load", "--npcs", "1.5"}, 2, "whole number");
  expect_failure({"load", "--map", "MAP12"}, 2, "FILE");
  expect_failure({"load", "--threads", "2", "--to", "unix:absent"}, 2, "--threads");
  expect_failure({"load", "--npcs", "3", "--worlds", "4"}, 2, "4 worlds need at least 4");
  expect_failure({"load", "--worlds", "300"}, 1, "--max-worlds");
  expect_failure({"load", "--probes", "3"}, 2, "--find-max");
  expect_failure({"load", "--plot", "ticks.svg"}, 2, "--plot must end in .png");
  write("far.obj", "v 0 0 0\nv 9 0 9\nv 0 0 9e7\nf 1 2 3\n");
  expect_failure({"load", "far.obj"}, 1, "far.obj: ");
  expect_failure({"demo", "-o", "absent/demo.png"}, 1, "absent/demo.png");
}

TEST_F(Cli, ArenaScoresEachPlannerAndDrawsTheRuns) {
  const json scores = run_json({"arena", "--starts", "6", "--picture", "runs.png"});
  for (const char* planner : {"straight", "sample", "escape"}) {
    EXPECT_EQ(scores.at(planner).at("violations"), 0);
    EXPECT_EQ(scores.at(planner).at("stuck"), 0);
  }
  EXPECT_LT(scores["escape"].at("caught"), scores["straight"].at("caught"));
  EXPECT_LT(scores["escape"].at("exposed_seconds"), scores["straight"].at("exposed_seconds"));
  EXPECT_EQ(read("runs.png").substr(1, 3), "PNG");
  write("cell.obj", "v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 2 3 4\n");
  expect_failure({"arena", "cell.obj"}, 1, "400 square metres");
}

TEST_F(Cli, DemoTellsItsStoryAndDrawsIt) {
  const Outcome outcome = run({"demo", "--seconds", "2"}, {"WARY_LISTEN=unix:" + folder_.string()});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("spots the prowler"));
  EXPECT_THAT(outcome.out, HasSubstr((folder_ / "wary-demo.png").string()));
  EXPECT_THAT(read("wary-demo.png"), testing::StartsWith("\x89PNG"));
  EXPECT_TRUE(std::filesystem::is_empty(temporary()));
}

TEST_F(Cli, DemoPlaysAFileInAnyFrame) {
  const json report = run_json(
      {"demo", "yard.obj", "--frame", "doom", "--seconds", "2", "--npcs", "20", "-o", "yard.png"});
  EXPECT_EQ(report.at("npcs"), 20);
  EXPECT_GT(report.at("fled"), 0);
  EXPECT_EQ(report.at("output"), (folder_ / "yard.png").string());
}

}  // namespace
}  // namespace wary::test
