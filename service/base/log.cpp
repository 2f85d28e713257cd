#include "service/base/log.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include <poll.h>
#include <unistd.h>

#include "service/base/text.h"

namespace wary::log {
namespace {

using Clock = std::chrono::steady_clock;

enum Level { kDebug, kInfo, kWarn, kError, kOff };
constexpr std::array<const char*, kOff> kWords = {"debug", "info", "warning", "error"};

constexpr std::size_t kMostTextBytes = 2048;
constexpr std::size_t kMostQueuedLines = 1024;
constexpr double kBurstLines = 500;  // More than a server's default worlds and levels together.
constexpr std::array<double, kOff> kLinesPerSecond = {50, 1, 1, 1};
constexpr std::chrono::seconds kDropReportInterval{10};

std::atomic<int> least_level = kWarn;
std::atomic<bool> as_json = false;
std::atomic<std::uint64_t> dropped = 0;

struct Line {
  Level level;
  std::string text;
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
};

struct Allowance {
  double lines = kBurstLines;
  Clock::time_point counted = Clock::now();

  bool take(double per_second) {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(counted, now);
    lines = std::min(kBurstLines, lines + per_second * passed.count());
    if (lines < 1) return false;
    --lines;
    return true;
  }
};

// RFC 3339, in UTC.
std::string time_text(std::chrono::system_clock::time_point time) {
  const std::int64_t milliseconds = time.time_since_epoch() / std::chrono::milliseconds(1);
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T.", gmtime_r(&seconds, &parts));
  return text.data() + std::to_string(1000 + milliseconds % 1000).substr(1) + "Z";
}

std::string formatted(const Line& line) {
  const std::string time = time_text(line.time);
  if (as_json) {
    std::string out = R"({"time":")" + time + R"(","level":")" + kWords[line.level];
    append_json_string(out += R"(","message":)", line.text);
    return out + "}\n";
  }
  std::string out = time + " " + kWords[line.level] + " ";
  append_escaped(out, line.text, "");
  return out + "\n";
}

// Not through stdio, whose lock the rest of the process would then wait for.
void write_out(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    if (written > 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd output{STDERR_FILENO, POLLOUT, 0};
      poll(&output, 1, -1);
    } else if (errno != EINTR) {
      ++dropped;
      return;
    }
  }
}

class Writer {
 public:
  // Never destroyed: gRPC's threads may log while the process exits.
  static Writer& instance() {
    static auto* const writer = new Writer;
    return *writer;
  }

  void add(Level level, std::string_view text, bool rationed) {
    const std::lock_guard guard(mutex_);
    if (queue_.size() >= (rationed ? 1 : 2) * kMostQueuedLines ||
        (rationed && !allowances_[level].take(kLinesPerSecond[level]))) {
      ++dropped;
      if (unreported_++ == 0) {
        report_due_ = Clock::now() + kDropReportInterval;
        changed_.notify_all();
      }
      return;
    }
    queue_.push_back({level, std::string(text.substr(0, kMostTextBytes))});
    if (text.size() > kMostTextBytes) queue_.back().text += "...";
    changed_.notify_all();
  }

  void flush() {
    std::unique_lock lock(mutex_);
    report_drops();
    changed_.notify_all();
    changed_.wait_for(lock, std::chrono::seconds(1), [&] { return queue_.empty(); });
  }

 private:
  Writer() {
    // The thread inherits this mask, and so never takes a signal that is meant for the server.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([this] { run(); }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    std::atexit(log::flush);
  }

  [[noreturn]] void run() {
    for (std::unique_lock lock(mutex_);;) {
      if (unreported_ > 0 && Clock::now() >= report_due_) report_drops();
      if (!queue_.empty()) {
        const Line line = std::move(queue_.front());
        lock.unlock();
        write_out(formatted(line));
        lock.lock();
        queue_.pop_front();  // Only now, so that flush() waits for it.
        changed_.notify_all();
      } else if (unreported_ > 0) {
        changed_.wait_until(lock, Clock::time_point(report_due_));
      } else {
        changed_.wait(lock);
      }
    }
  }

  void report_drops() {
    const std::uint64_t count = std::exchange(unreported_, 0);
    if (count == 0 || least_level > kWarn) return;
    queue_.push_back({kWarn, "log lines dropped: " + std::to_string(count)});
  }

  std::mutex mutex_;  // Guards the rest. Nothing is written under it.
  std::condition_variable changed_;
  std::deque<Line> queue_;
  std::array<Allowance, kOff> allowances_;
  std::uint64_t unreported_ = 0;
  Clock::time_point report_due_;
};

void add(Level level, std::string_view text, bool rationed = true) {
  if (level >= least_level) Writer::instance().add(level, text, rationed);
}

}  // namespace

std::vector<std::string> level_names() { return {"debug", "info", "warn", "error", "off"}; }
std::vector<std::string> format_names() { return {"text", "json"}; }

void set_level(const std::string& name) {
  const std::vector<std::string> names = level_names();
  least_level = std::find(names.begin(), names.end(), name) - names.begin();
}

void set_format(const std::string& name) { as_json = name == "json"; }

void debug(std::string_view text) { add(kDebug, text); }
void info(std::string_view text) { add(kInfo, text); }
void warn(std::string_view text) { add(kWarn, text); }
void error(std::string_view text) { add(kError, text); }
void notice(std::string_view text) { add(kInfo, text, false); }

void flush() { Writer::instance().flush(); }

std::uint64_t dropped_lines() { return dropped; }

}  // namespace wary::log
