#include "tests/clients/cpp/server.h"

#include <csignal>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace wary::test {

MortalServer::MortalServer() {
  std::string name = "/tmp/wary-XXXXXX";  // Short, as a socket's path must be.
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  folder_ = name;
}

MortalServer::~MortalServer() {
  kill();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string MortalServer::log() const {
  std::string text;
  std::getline(std::ifstream(folder_ / "log"), text, '\0');
  return text;
}

void MortalServer::start(const std::vector<std::string>& flags) {
  // Other threads may hold the allocator's locks, so all is made ready before the fork.
  std::vector<std::string> words{WARY_PROGRAM, "serve", "--listen", address(), "--http", "off"};
  words.insert(words.end(), flags.begin(), flags.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const int log = open((folder_ / "log").c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(log, STDERR_FILENO) >= 0) execv(arguments[0], arguments.data());
    _exit(127);
  }
  if (child < 0) throw std::system_error(errno, std::generic_category());
  close(log);
  pid_ = child;
}

void MortalServer::kill() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  pid_ = 0;
}

void MortalServer::freeze() const {
  if (pid_ == 0) return;
  ::kill(pid_, SIGSTOP);
  waitpid(pid_, nullptr, WUNTRACED);
}

void MortalServer::thaw() const {
  if (pid_ != 0) ::kill(pid_, SIGCONT);
}

}  // namespace wary::test
