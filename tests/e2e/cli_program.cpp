#include "tests/e2e/cli_program.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>

namespace wary::test {
namespace {

constexpr const char* kYard = R"(o Ground
v 0 0 0
v 0 0 30
v 40 0 30
v 40 0 0
f 1 2 3 4
o Crate
v 18 0 12
v 18 0 16
v 22 0 16
v 22 0 12
v 18 3 12
v 18 3 16
v 22 3 16
v 22 3 12
f 9 10 11 12
f 5 6 10 9
f 6 7 11 10
f 7 8 12 11
f 8 5 9 12
)";

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

}  // namespace

Cli::Cli() {
  std::string name = "/tmp/wary-cli-XXXXXX";  // Short, for the sockets in it.
  folder_ = mkdtemp(name.data());
  std::filesystem::create_directory(temporary());
  write("yard.obj", kYard);
}

Cli::~Cli() { std::filesystem::remove_all(folder_); }

pid_t Cli::start(const Words& arguments, const Words& variables) {
  Words line = arguments;
  line.insert(line.begin(), "wary");
  Words environment = variables;
  environment.push_back("TMPDIR=" + temporary().string());
  for (const std::string name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name.c_str())) environment.push_back(name + "=" + value);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.c_str());
  posix_spawn_file_actions_addopen(&actions, 1, "out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, "err", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t program = 0;
  const int error = posix_spawn(&program, WARY_PROGRAM, &actions, nullptr, pointers_to(line).data(),
                                pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), WARY_PROGRAM);
  return program;
}

void Cli::await_words(const std::string& on_standard_error) const {
  for (int i = 0; i < 6000; ++i) {
    if (read("err").find(on_standard_error) != std::string::npos) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  ADD_FAILURE() << "It never said \"" << on_standard_error << "\": " << read("err");
}

Outcome Cli::finish(pid_t program) const {
  int status = 0;
  waitpid(program, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read("out"), read("err")};
}

nlohmann::json Cli::run_json(Words arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  nlohmann::json object = nlohmann::json::parse(outcome.out);
  EXPECT_TRUE(object.is_object());
  return object;
}

void Cli::expect_failure(const Words& arguments, int code, const std::string& cause) {
  const Outcome outcome = run(arguments);
  SCOPED_TRACE(outcome.err);
  EXPECT_EQ(outcome.code, code);
  EXPECT_EQ(outcome.out, "");
  std::string last_line;
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);) last_line = line;
  EXPECT_TRUE(last_line.starts_with("wary: "));
  EXPECT_NE(last_line.find(cause), std::string::npos) << "No mention of " << cause;
}

void Cli::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name) << text;
}

std::string Cli::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(folder_ / name).rdbuf();
  return text.str();
}

}  // namespace wary::test
