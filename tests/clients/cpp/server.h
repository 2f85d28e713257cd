#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace wary::test {

// A `wary serve` that can be killed and started again at one address, a socket in a private folder.
// It ends with this object, or with the thread that started it.
class MortalServer {
 public:
  MortalServer();
  MortalServer(const MortalServer&) = delete;
  MortalServer& operator=(const MortalServer&) = delete;
  ~MortalServer();

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path socket() const { return folder_ / "socket"; }
  std::string address() const { return "unix:" + socket().string(); }
  std::string log() const;

  // Does not wait for it to listen.
  void start(const std::vector<std::string>& flags = {});
  void kill();  // With SIGKILL.
  // Returns once it has stopped.
  void freeze() const;
  void thaw() const;

 private:
  std::filesystem::path folder_;
  pid_t pid_ = 0;
};

}  // namespace wary::test
