#include "service/base/log.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <poll.h>
#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include "service/base/text.h"
#include "service/base/timers.h"

namespace wary::log {
namespace {

using Level = spdlog::level::level_enum;

constexpr const char* kTextPattern = "%Y-%m-%dT%T.%eZ %l %v";
constexpr const char* kJsonPattern = R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%v})";
constexpr std::size_t kMostTextBytes = 2048;
constexpr std::size_t kMostQueuedLines = 1024;
constexpr double kBurstLines = 500;  // More than a server's default worlds and levels together.
constexpr double kDebugLinesPerSecond = 50;  // The other levels get one.
constexpr std::chrono::seconds kDropReportInterval{10};

std::atomic<Level> least_level = Level::warn;
std::atomic<bool> as_json = false;

struct Allowance {
  double lines = kBurstLines;
  Clock::time_point counted = Clock::now();

  bool take(double per_second) {
    const Clock::time_point last = std::exchange(counted, Clock::now());
    lines = std::min(kBurstLines, lines + per_second * seconds_between(last, counted));
    if (lines < 1) return false;
    --lines;
    return true;
  }
};

// spdlog's own sink writes through stdio, whose lock the rest of the process would wait for while
// nobody reads.
struct StandardError : spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    for (std::size_t done = 0; done < line.size();) {
      pollfd output{STDERR_FILENO, POLLOUT, 0};
      if (const ssize_t count = write(output.fd, &line[done], line.size() - done); count > 0) {
        done += count;
      } else if (errno != EAGAIN || poll(&output, 1, -1) < 0) {
        ++failed;
        break;
      }
    }
    ++finished;
  }
  void flush_() override {}

  std::atomic<std::uint64_t> finished = 0;  // Lines, whether or not they failed.
  std::atomic<std::uint64_t> failed = 0;
};

class Log {
 public:
  // Never destroyed: gRPC's threads may log while the process exits, and spdlog would wait for a
  // thread that may be stuck in a write.
  static Log& instance() {
    static Log* const log = [] {
      // Its threads inherit this mask, and so never take a signal that is meant for the server.
      sigset_t all;
      sigset_t before;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
      auto* const made = new Log;
      pthread_sigmask(SIG_SETMASK, &before, nullptr);
      std::atexit(log::flush);
      return made;
    }();
    return *log;
  }

  bool allows(Level level) {
    const std::lock_guard guard(mutex_);
    if (allowances_[level].take(level == Level::debug ? kDebugLinesPerSecond : 1)) return true;
    ++over_allowance_;
    return false;
  }

  void add(Level level, std::string_view whole) {
    std::string text(whole.substr(0, kMostTextBytes));
    if (whole.size() > kMostTextBytes) text += "...";
    std::string escaped = as_json ? "" : printable(text);
    if (as_json) append_json_string(escaped, text);
    ++queued_;
    logger_->log(level, escaped);
  }

  std::uint64_t dropped() { return over_allowance_ + pool_->overrun_counter() + sink_->failed; }

  // An asynchronous logger's own flush() does not wait.
  void flush() {
    report_drops();
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
    while (sink_->finished + pool_->overrun_counter() < queued_ && Clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

 private:
  Log() {
    logger_->set_level(Level::debug);
    logger_->set_pattern(as_json ? kJsonPattern : kTextPattern, spdlog::pattern_time_type::utc);
    keep_reporting_drops();
  }

  void keep_reporting_drops() {
    report_drops();
    timers_.set(Clock::now() + kDropReportInterval, [this] { keep_reporting_drops(); });
  }

  void report_drops() {
    const std::lock_guard guard(mutex_);
    const std::uint64_t count = dropped() - reported_;
    reported_ += count;
    if (count > 0 && least_level <= Level::warn) {
      add(Level::warn, "log lines dropped: " + std::to_string(count));
    }
  }

  const std::shared_ptr<StandardError> sink_ = std::make_shared<StandardError>();
  const std::shared_ptr<spdlog::details::thread_pool> pool_ =
      std::make_shared<spdlog::details::thread_pool>(kMostQueuedLines, 1);
  const std::shared_ptr<spdlog::async_logger> logger_ = std::make_shared<spdlog::async_logger>(
      "wary", sink_, pool_, spdlog::async_overflow_policy::overrun_oldest);
  Timers timers_;
  std::atomic<std::uint64_t> queued_ = 0;
  std::atomic<std::uint64_t> over_allowance_ = 0;

  std::mutex mutex_;  // Guards what follows.
  std::array<Allowance, Level::n_levels> allowances_;
  std::uint64_t reported_ = 0;
};

void add(Level level, std::string_view text, bool rationed = true) {
  if (level < least_level) return;
  if (!rationed || Log::instance().allows(level)) Log::instance().add(level, text);
}

}  // namespace

void set_level(const std::string& name) { least_level = spdlog::level::from_str(name); }
void set_format(const std::string& name) { as_json = name == "json"; }

void debug(std::string_view text) { add(Level::debug, text); }
void info(std::string_view text) { add(Level::info, text); }
void warn(std::string_view text) { add(Level::warn, text); }
void error(std::string_view text) { add(Level::err, text); }
void notice(std::string_view text) { add(Level::info, text, false); }

void flush() { Log::instance().flush(); }
std::uint64_t dropped_lines() { return Log::instance().dropped(); }

}  // namespace wary::log
