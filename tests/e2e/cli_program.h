// Runs the built `wary` as a user would, in a folder of the test's own.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json_fwd.hpp>
#include <sys/types.h>

namespace wary::test {

using Words = std::vector<std::string>;

struct Outcome {
  int code;  // Negative: killed by that signal.
  std::string out;
  std::string err;
};

class Cli : public testing::Test {
 protected:
  // The folder starts with yard.obj in it: 40 m by 30 m of ground, with a Crate on it.
  Cli();
  ~Cli() override;

  // `variables` are "NAME=value". TMPDIR is temporary().
  Outcome run(const Words& arguments, const Words& variables = {}) {
    return finish(start(arguments, variables));
  }
  pid_t start(const Words& arguments, const Words& variables = {});
  void await_words(const std::string& on_standard_error) const;
  Outcome finish(pid_t program) const;

  // Adds --json, and expects success and one object.
  nlohmann::json run_json(Words arguments);
  // Expects `code`, nothing on standard output, and a last line that holds `cause`.
  void expect_failure(const Words& arguments, int code, const std::string& cause);

  void write(const std::string& name, const std::string& text) const;
  std::string read(const std::string& name) const;
  std::filesystem::path temporary() const { return folder_ / "tmp"; }

  std::filesystem::path folder_;
};

}  // namespace wary::test
