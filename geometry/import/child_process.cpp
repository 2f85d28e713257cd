#include "geometry/import/child_process.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <new>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "geometry/import/input.h"

namespace wary::importer {
namespace {

// The child's exit status. After the first two, the pipe holds the result or the error's message.
enum Outcome : int { kSucceeded = 0, kThrew = 71, kOutOfMemory = 72, kBroken = 73 };

constexpr int kPipe = 3;  // The child's only open file.

std::string last_error() { return std::generic_category().message(errno); }

// The limit comes on top of the address space that the child inherits.
void limit_memory(std::size_t bytes) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t inherited = pages * sysconf(_SC_PAGESIZE);
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, inherited + std::min(bytes, RLIM_INFINITY / 2));
  if (setrlimit(RLIMIT_AS, &limit) != 0) _exit(kBroken);
  // A library might catch bad_alloc and carry on with half a level.
  std::set_new_handler([] { _exit(kOutOfMemory); });
}

// Cuts the child off from the parent's files, sockets and signal handlers.
void detach(int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  if (dup2(pipe, kPipe) < 0) _exit(kBroken);
  closefrom(kPipe + 1);
  const int null = open("/dev/null", O_RDWR);
  for (int standard = 0; standard < kPipe; ++standard) dup2(null, standard);
}

[[noreturn]] void finish(Outcome outcome, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(kPipe, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) _exit(kBroken);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  _exit(outcome);
}

[[noreturn]] void be_child(const std::function<std::string()>& work, std::size_t memory, int pipe) {
  try {
    detach(pipe);
    limit_memory(memory);
    finish(kSucceeded, work());
  } catch (const std::bad_alloc&) {
    _exit(kOutOfMemory);
  } catch (const std::exception& error) {
    finish(kThrew, error.what());
  } catch (...) {
    _exit(kBroken);
  }
}

// The parent's hold on a child. Letting go kills it.
class Child {
 public:
  Child(pid_t pid, int pipe) : pid_(pid), pipe_(pipe) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(pipe_);
    if (pid_ > 0 && kill(pid_, SIGKILL) == 0) wait();
  }

  std::string read_to_end(double seconds) const {
    const auto start = std::chrono::steady_clock::now();
    std::string bytes;
    std::array<char, 1 << 16> buffer{};
    for (;;) {
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
      const double left = seconds - spent.count();
      if (left <= 0) fail("parsing passed the limit of {} s (--import-seconds)", seconds);
      pollfd waiting{.fd = pipe_, .events = POLLIN};
      if (poll(&waiting, 1, 1 + static_cast<int>(1000 * std::min(left, 60.0))) <= 0) continue;
      const ssize_t count = read(pipe_, buffer.data(), buffer.size());
      if (count == 0) return bytes;
      if (count < 0 && errno != EINTR) fail("cannot hear from the parser: {}", last_error());
      bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
    }
  }

  int wait() {
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

 private:
  pid_t pid_;
  int pipe_;
};

}  // namespace

std::string run_in_child(const std::function<std::string()>& work, const ImportLimits& limits) {
  if (!(limits.seconds > 0)) fail("--import-seconds must be more than 0");
  if (limits.memory_bytes == 0) fail("--import-memory-mib must be more than 0");
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot start the parser: {}", last_error());
  const pid_t pid = fork();
  if (pid == 0) be_child(work, limits.memory_bytes, ends[1]);
  const std::string fork_error = last_error();
  close(ends[1]);
  Child child(pid, ends[0]);
  if (pid < 0) fail("cannot start the parser: {}", fork_error);

  std::string bytes = child.read_to_end(limits.seconds);
  const int status = child.wait();
  const double mebibytes = static_cast<double>(limits.memory_bytes) / (1 << 20);
  if (WIFSIGNALED(status)) {
    fail("the parser crashed ({}): the file is damaged, or needs over {} MiB (--import-memory-mib)",
         sigdescr_np(WTERMSIG(status)) != nullptr ? sigdescr_np(WTERMSIG(status)) : "a signal",
         mebibytes);
  }
  switch (WEXITSTATUS(status)) {
    case kSucceeded:
      return bytes;
    case kThrew:
      fail("{}", bytes);
    case kOutOfMemory:
      fail("parsing passed the limit of {} MiB (--import-memory-mib)", mebibytes);
    default:
      fail("the parser stopped with status {}", WEXITSTATUS(status));
  }
}

}  // namespace wary::importer
