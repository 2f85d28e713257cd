// The one thread that writes recordings, and the bounded queue before it. Its public methods may be
// called from any thread, and none but close() waits for the disk.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "service/observe/recording/format.h"
#include "service/observe/recording/recorder.h"

namespace wary::recording {

// All that comes before a world's first tick.
struct Opening {
  std::string file_stem;
  std::string world_name;
  std::string settings;
  std::string level_name;
  std::shared_ptr<const LevelData> level;
  std::string create_request;
};

// One recording under way.
struct Output {
  std::atomic<bool> ended = false;  // It takes no more ticks.

  // Only the writer's thread touches these.
  int file = -1;
  std::string label;  // For the log.
};

class Writer {
 public:
  static std::shared_ptr<Writer> start(RecorderOptions options);
  explicit Writer(RecorderOptions options) : options_(std::move(options)) {}

  // Null if too much is waiting already.
  std::shared_ptr<Output> begin(Opening opening);
  void add_tick(const std::shared_ptr<Output>& output, std::string request, std::string reply);
  void end(const std::shared_ptr<Output>& output, const char* why);

  // Finishes what is waiting. If the disk takes too long, leaves the thread to it.
  void close();

 private:
  struct Job {
    std::uint64_t bytes;
    std::function<void()> run;
  };

  bool has_room(std::uint64_t bytes) const;
  void enqueue(Job job);

  // On the writer's thread.
  void work();
  void open(Output& output, const Opening& opening);
  bool append(Output& output, std::initializer_list<std::pair<Kind, std::string_view>> records);
  bool put(Output& output, std::string_view bytes);
  void finish(Output& output, std::string_view why);
  void measure_folder();

  const RecorderOptions options_;
  std::thread thread_;
  std::uint64_t folder_bytes_ = 0;  // With room for the end of each open output.
  std::uint64_t open_outputs_ = 0;

  std::mutex mutex_;  // Guards what follows.
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::uint64_t waiting_bytes_ = 0;
  // The server shares these and may delete them meanwhile, so they are counted on their own.
  std::map<const LevelData*, int> waiting_levels_;
  std::uint64_t waiting_level_bytes_ = 0;
  bool closing_ = false;
  bool closed_ = false;
};

}  // namespace wary::recording
