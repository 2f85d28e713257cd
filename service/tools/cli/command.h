// How a command declares itself and its flags. The parser stays behind this header.
//
//   void add_greet(Command wary) {
//     Command greet = wary.add_command("greet", "Say hello");
//     auto& options = greet.keep<GreetOptions>();
//     greet.option("--times", options.times, {1, 10}, "How often");
//     greet.run([&options] { ... });
//   }
//
// main.cpp lists these functions. A command fails by throwing: its message becomes one line on
// standard error, and the exit code is 1, or 2 for a UsageError.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace wary {

// The command line itself is wrong.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The numbers that a flag takes. Both ends are allowed.
struct Allowed {
  double min;
  double max;
};

// Refines a flag that a Command has just declared.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag& required();
  // What the help calls the value, such as "ADDR".
  Flag& takes(const std::string& value_name);
  // The heading that the help lists it under.
  Flag& under(const std::string& heading);

 private:
  CLI::Option* option_;
};

// A handle: copies declare the same command. Names are "--long", "-s,--long" or, for a positional
// argument, "NAME". A bound variable's value is the default, and it must outlive the parse.
class Command {
 public:
  Command add_command(const std::string& name, const std::string& summary);

  // A new `Options` that lives as long as the command.
  template <typename Options>
  Options& keep() {
    const auto options = std::make_shared<Options>();
    shared_->kept.push_back(options);
    return *options;
  }

  // Each --some-flag declared through this handle from now on also reads $WARY_SOME_FLAG.
  void read_environment() { reads_environment_ = true; }
  // Those that any command of the program reads, once all have been declared.
  const std::vector<std::string>& variables() const { return shared_->variables; }

  Flag flag(const std::string& names, bool& value, const std::string& help);
  Flag option(const std::string& names, std::string& value, const std::string& help);
  // May be repeated.
  Flag option(const std::string& names, std::vector<std::string>& values, const std::string& help);
  // A positional argument with any number of values.
  Flag arguments(const std::string& name, std::vector<std::string>& values,
                 const std::string& help);
  Flag choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);

  template <typename Number>
  Flag option(const std::string& names, Number& value, Allowed allowed, const std::string& help) {
    return number(names, {allowed, std::is_integral_v<Number>, static_cast<double>(value)}, help,
                  [&value](double given) { value = static_cast<Number>(given); });
  }
  template <typename Number>
  Flag option(const std::string& names, std::optional<Number>& value, Allowed allowed,
              const std::string& help) {
    return number(names, {allowed, std::is_integral_v<Number>, std::nullopt}, help,
                  [&value](double given) { value = static_cast<Number>(given); });
  }

  // What the command does, once the whole line has been parsed.
  void run(std::function<void()> action);

 private:
  friend int run_program(int argc, const char* const* argv,
                         const std::function<void(Command)>& add_commands);

  struct Shared {
    std::vector<std::shared_ptr<void>> kept;
    std::vector<std::string> variables;
    std::function<void()> chosen;
  };
  struct NumberKind {
    Allowed allowed;
    bool whole;
    std::optional<double> initial;
  };

  Command(CLI::App* app, Shared* shared) : app_(app), shared_(shared) {}

  Flag number(const std::string& names, const NumberKind& kind, const std::string& help,
              const std::function<void(double)>& store);
  Flag declared(CLI::Option* option) const;

  CLI::App* app_;
  Shared* shared_;
  bool reads_environment_ = false;
};

inline void add_json_flag(Command& command, bool& json) {
  command.flag("--json", json, "Print the result as one JSON object");
}

// Errors call it `name`. Throws UsageError.
double parse_number(const std::string& name, const std::string& text, Allowed allowed, bool whole);

// "WARY_MAX_WORLDS" for "max-worlds" or "max_worlds".
std::string variable_for(std::string flag);

// Parses the line, runs the command that it names, and returns the process's exit code.
int run_program(int argc, const char* const* argv,
                const std::function<void(Command)>& add_commands);

// Refuses, before any work is done, a path that has another extension than `extension` (".png"),
// cannot be written, or is one of `inputs`. Errors call it `flag`.
void check_output(const std::string& path, std::string_view extension,
                  const std::vector<std::string>& inputs, std::string_view flag = "--output");

// Ctrl-C as an exception, for commands that have something to clean up.
struct Interrupted {
  int signal;
};

// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGPIPE is only noted. A second SIGINT, SIGTERM
// or SIGHUP kills as usual.
void defer_interrupts();

// Throws Interrupted if one has been noted.
void stop_if_interrupted();

}  // namespace wary
