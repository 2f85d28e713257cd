// The log is the process's own, so each test runs in a child.
#include "service/base/log.h"

#include <cstdlib>

#include <gtest/gtest.h>
#include <unistd.h>

namespace wary {
namespace {

using testing::ExitedWithCode;

const std::string kTime = "[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\\.[0-9]{3}Z";

[[noreturn]] void write_lines(const char* format) {
  log::set_format(format);
  log::set_level("warn");
  log::info("too quiet");
  log::warn("a \"{}\"\n%v");
  log::error("b");
  std::exit(0);
}

TEST(LogDeathTest, BothFormatsKeepAnEventOnOneLine) {
  EXPECT_EXIT(write_lines("text"), ExitedWithCode(0),
              "^" + kTime + R"( warning a "\{\}"\\x0a%v)" + "\n" + kTime + " error b\n$");
  EXPECT_EXIT(write_lines("json"), ExitedWithCode(0),
              R"(^\{"time":")" + kTime +
                  R"(","level":"warning","message":"a \\"\{\}\\"\\u000a%v"\})" + "\n");
}

[[noreturn]] void flood_a_full_pipe() {
  int ends[2];
  if (pipe(ends) != 0 || dup2(ends[1], STDERR_FILENO) < 0) std::exit(2);
  log::set_level("info");
  for (int i = 0; i < 5000; ++i) log::notice(std::string(2000, 'x'));
  // 1,024 wait in the queue, and the pipe takes a few dozen.
  std::exit(log::dropped_lines() > 3000 && log::dropped_lines() <= 5000 - 1024 ? 0 : 1);
}

TEST(LogDeathTest, WithNoReaderOldLinesGiveWayAndTheProcessStillExits) {
  EXPECT_EXIT(flood_a_full_pipe(), ExitedWithCode(0), "");
}

}  // namespace
}  // namespace wary
