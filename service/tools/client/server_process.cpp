#include "service/tools/client/server_process.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "service/net/dial.h"

namespace wary {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kStartPatience{20};

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

fs::path make_private_folder() {
  // A socket's whole path must fit in 108 bytes, and gRPC reads it as a URL.
  const char* preferred = std::getenv("TMPDIR");
  const bool fits = preferred != nullptr && preferred[0] == '/' && std::strlen(preferred) < 80 &&
                    std::strpbrk(preferred, "%?#") == nullptr;
  const fs::path parent = fits ? preferred : "/tmp";
  std::string name = parent / "wary-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make a folder in " + parent.string());
  return name;
}

// Of the user's settings for a server of their own, only the limits and the threads carry over.
std::vector<char*> server_environment() {
  std::vector<char*> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("WARY_") || variable.starts_with("WARY_MAX_") ||
        variable.starts_with("WARY_THREADS=")) {
      variables.push_back(*entry);
    }
  }
  variables.push_back(nullptr);
  return variables;
}

}  // namespace

double cpu_seconds(pid_t process) {
  clockid_t clock{};
  timespec used{};
  errno = clock_getcpuclockid(process, &clock);
  if (errno != 0 || clock_gettime(clock, &used) != 0) fail("cannot read a process's CPU time");
  return used.tv_sec + used.tv_nsec * 1e-9;
}

ServerProcess::ServerProcess(const std::vector<std::string>& flags, const fs::path& program)
    : folder_(make_private_folder()) {
  try {
    start(flags, program);
    await_serving();
  } catch (...) {
    stop();
    throw;
  }
}

ServerProcess::~ServerProcess() { stop(); }

void ServerProcess::start(const std::vector<std::string>& flags, const fs::path& program) {
  // Other threads may hold the allocator's locks, so all is made ready before the fork.
  std::vector<std::string> words{"wary", "serve", "--listen", address()};
  words.insert(words.end(), flags.begin(), flags.end());
  const auto names_http = [](const std::string& flag) {
    return flag == "--http" || flag.starts_with("--http=");
  };
  if (std::none_of(flags.begin(), flags.end(), names_http)) words.emplace_back("--http=off");
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const std::vector<char*> variables = server_environment();
  const fs::path log_path = log();
  const pid_t parent = getpid();

  const pid_t child = fork();
  if (child < 0) fail("cannot start a server");
  if (child > 0) {
    pid_ = child;
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);  // Ctrl-C is for the parent, which has calls to finish first.
  const int output = open(log_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (getppid() == parent && dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0) {
    execve(program.c_str(), arguments.data(), variables.data());
  }
  _exit(127);
}

void ServerProcess::await_serving() {
  const auto deadline = std::chrono::system_clock::now() + kStartPatience;
  while (check_health({address()}, deadline).status != Health::Status::kServing) {
    check_alive();
    if (std::chrono::system_clock::now() > deadline) {
      throw std::runtime_error("the server did not start listening on " + address());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void ServerProcess::check_alive() {
  int status = 0;
  if (pid_ == 0 || waitpid(pid_, &status, WNOHANG) != pid_) return;
  pid_ = 0;
  std::string last_words;
  std::ifstream lines(log());
  for (std::string line; std::getline(lines, line);) last_words = "; it last said: " + line;
  const std::string how = WIFSIGNALED(status)
                              ? "was killed by signal " + std::to_string(WTERMSIG(status))
                              : "exited with code " + std::to_string(WEXITSTATUS(status));
  throw std::runtime_error("the server " + how + last_words);
}

void ServerProcess::check_not_dying() {
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  check_alive();
}

// The server holds nothing worth a graceful end, and all its files are in our folder.
void ServerProcess::stop() noexcept {
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

}  // namespace wary
