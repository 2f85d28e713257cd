#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace wary {

// The processor time that all the threads of a process have used. Throws std::runtime_error.
double cpu_seconds(pid_t process);

// A `wary serve` of our own, on a Unix socket in a private folder. It ends with this object, or
// with the thread that made it, however that dies.
class ServerProcess {
 public:
  // Returns once the server is serving. `flags` go to `serve`; HTTP is off unless they say
  // otherwise. Throws std::runtime_error.
  explicit ServerProcess(const std::vector<std::string>& flags = {},
                         const std::filesystem::path& program = "/proc/self/exe");
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  std::string address() const { return "unix:" + socket().string(); }
  pid_t pid() const { return pid_; }

  // After a failed call: throws, with its last words, if the server has ended. It gives it a
  // moment, since one that is dying closes its socket just before it can be waited for.
  void check_not_dying();

 private:
  std::filesystem::path socket() const { return folder_ / "socket"; }
  std::filesystem::path log() const { return folder_ / "log"; }

  void start(const std::vector<std::string>& flags, const std::filesystem::path& program);
  void await_serving();
  void check_alive();
  void stop() noexcept;

  std::filesystem::path folder_;
  pid_t pid_ = 0;  // 0: not running.
};

}  // namespace wary
