// Records every world of a Registry, each to a file of its own, for `wary replay`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include <unistd.h>

#include "service/host/observer.h"

namespace wary {

namespace recording {
class Writer;
}

struct RecorderOptions {
  std::filesystem::path folder;  // Made if it is missing.
  // Of all the recordings in the folder, earlier ones included. There, recording stops.
  std::uint64_t max_folder_bytes = std::uint64_t{1} << 30;
  // Of ticks that wait for the disk. A recording whose tick does not fit ends there.
  std::uint64_t max_waiting_bytes = 128 << 20;
  double close_seconds = 5;  // That the destructor waits for the disk.
  // Tests put a slow or a full disk here.
  std::function<ssize_t(int file, const void* bytes, std::size_t count)> write = ::write;
};

// A tick only copies its request and reply; a thread of the recorder's own does the rest. Whatever
// goes wrong ends a recording with a line in the log, and the world goes on.
class Recorder : public Observer {
 public:
  // Throws std::runtime_error if the folder cannot be written to.
  explicit Recorder(RecorderOptions options);
  ~Recorder() override;

  bool needs_uploaded_levels() const override { return true; }
  std::unique_ptr<WorldObserver> world_created(const CreatedWorld& world) override;

 private:
  std::shared_ptr<recording::Writer> writer_;
};

}  // namespace wary
