#include "service/observe/recording/writer.h"

#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>

#include "service/base/log.h"
#include "service/base/refusal.h"
#include "service/wire/level_chunks.h"

namespace wary::recording {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kJobBytes = 256;  // What a job holds besides its records.
constexpr std::uint64_t kEndBytes = kRecordHeadBytes + 16;
constexpr const char* kFolderFull = "the folder holds all it may (--record-max-mib)";

std::uint64_t bytes_of(const LevelData& level) {
  std::uint64_t bytes = level.parts.size() * sizeof(Part) + level.links.size() * sizeof(Link) +
                        level.volumes.size() * sizeof(Volume);
  for (const Mesh& mesh : level.meshes) {
    bytes += sizeof(Mesh) + mesh.vertices.size() * sizeof(Vec3) + mesh.indices.size() * 4;
  }
  for (const Terrain& terrain : level.terrains) bytes += terrain.heights.size() * sizeof(float);
  return bytes;
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::shared_ptr<Writer> Writer::start(RecorderOptions options) {
  auto writer = std::make_shared<Writer>(std::move(options));
  writer->thread_ = std::thread([writer] { writer->work(); });
  return writer;
}

std::shared_ptr<Output> Writer::begin(Opening opening) {
  const std::uint64_t bytes = kJobBytes + opening.settings.size() + opening.create_request.size();
  const std::uint64_t level_bytes = bytes_of(*opening.level);
  const LevelData* level = opening.level.get();
  std::unique_lock lock(mutex_);
  if (!has_room(bytes) ||
      (!waiting_levels_.contains(level) && waiting_level_bytes_ >= options_.max_waiting_bytes)) {
    lock.unlock();
    log::warn("world " + quote(opening.world_name) + " is not recorded: the disk is too slow");
    return nullptr;
  }
  if (waiting_levels_[level]++ == 0) waiting_level_bytes_ += level_bytes;
  auto output = std::make_shared<Output>();
  enqueue({bytes, [this, output, level, level_bytes, kept = std::move(opening)] {
             open(*output, kept);
             const std::lock_guard guard(mutex_);
             if (--waiting_levels_[level] > 0) return;
             waiting_levels_.erase(level);
             waiting_level_bytes_ -= level_bytes;
           }});
  return output;
}

void Writer::add_tick(const std::shared_ptr<Output>& output, std::string request,
                      std::string reply) {
  const std::uint64_t bytes = kJobBytes + request.size() + reply.size();
  std::unique_lock lock(mutex_);
  if (has_room(bytes)) {
    return enqueue({bytes, [this, output, asked = std::move(request), told = std::move(reply)] {
                      append(*output, {{Kind::kRequest, asked}, {Kind::kReply, told}});
                    }});
  }
  lock.unlock();
  // Nothing after a missing tick could be played again.
  end(output, "disk_too_slow");
}

void Writer::end(const std::shared_ptr<Output>& output, const char* why) {
  if (output->ended.exchange(true)) return;
  const std::lock_guard guard(mutex_);
  enqueue({0, [this, output, why] {
             if (output->file >= 0 && std::string_view(why) == "disk_too_slow") {
               log::warn(output->label + " stops here: the disk is too slow");
             }
             finish(*output, why);
           }});
}

void Writer::close() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
  const std::chrono::duration<double> patience(options_.close_seconds);
  const bool closed = changed_.wait_for(lock, patience, [&] { return closed_; });
  if (!closed) jobs_.clear();
  lock.unlock();
  if (closed) return thread_.join();
  log::warn("recordings are cut short: the disk is too slow");
  thread_.detach();
}

bool Writer::has_room(std::uint64_t bytes) const {
  return waiting_bytes_ == 0 || waiting_bytes_ + bytes <= options_.max_waiting_bytes;
}

void Writer::enqueue(Job job) {
  if (closing_) return;
  waiting_bytes_ += job.bytes;
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void Writer::work() {
  // Under `ulimit -f`, a write should fail and not end the process.
  sigset_t too_large;
  sigemptyset(&too_large);
  sigaddset(&too_large, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &too_large, nullptr);

  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty()) break;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job.run, nullptr)();
    lock.lock();
    waiting_bytes_ -= job.bytes;
  }
  closed_ = true;
  changed_.notify_all();
}

void Writer::open(Output& output, const Opening& opening) {
  const fs::path path = options_.folder / (opening.file_stem + std::string(kExtension));
  const std::string world = "world " + quote(opening.world_name);
  measure_folder();  // Someone may have made room.
  const bool fits = folder_bytes_ + bytes_of(*opening.level) + file_head().size() + kEndBytes <=
                    options_.max_folder_bytes;
  if (fits) output.file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (output.file < 0) {
    const std::string why = fits ? last_error() : kFolderFull;
    output.ended = true;
    return log::warn(world + " is not recorded: " + why);
  }
  ++open_outputs_;
  folder_bytes_ += file_head().size() + kEndBytes;
  output.label = "the recording of " + world;
  log::info("recording " + world + " to " + path.string());

  const auto add_chunk = [&](const v1::LevelChunk& chunk) {
    return append(output, {{Kind::kLevelChunk, chunk.SerializeAsString()}});
  };
  if (put(output, file_head()) && append(output, {{Kind::kSettings, opening.settings}}) &&
      wire::split_level(opening.level_name, *opening.level, add_chunk)) {
    append(output, {{Kind::kWorld, opening.create_request}});
  }
}

bool Writer::append(Output& output,
                    std::initializer_list<std::pair<Kind, std::string_view>> records) {
  if (output.file < 0) return false;
  std::string bytes;
  for (const auto& [kind, payload] : records) {
    bytes += record_head(kind, payload);
    bytes += payload;
  }
  if (folder_bytes_ + bytes.size() > options_.max_folder_bytes) {
    log::warn(output.label + " stops here: " + kFolderFull);
    finish(output, "size_limit");
    return false;
  }
  folder_bytes_ += bytes.size();
  return put(output, bytes);
}

// A failure closes the output, and leaves a file that is cut short.
bool Writer::put(Output& output, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = options_.write(output.file, bytes.data(), bytes.size());
    if (written > 0) {
      bytes.remove_prefix(written);
    } else if (written == 0 || errno != EINTR) {
      const std::string why = last_error();
      log::warn(output.label + " stops here: " + why);
      finish(output, "");
      return false;
    }
  }
  return true;
}

void Writer::finish(Output& output, std::string_view why) {
  output.ended = true;
  if (output.file < 0) return;
  if (!why.empty() && !put(output, record_head(Kind::kEnd, why).append(why))) return;
  ::close(std::exchange(output.file, -1));
  --open_outputs_;
}

void Writer::measure_folder() {
  folder_bytes_ = open_outputs_ * kEndBytes;
  std::error_code error;
  for (fs::directory_iterator file(options_.folder, error); !error && file != fs::end(file);
       file.increment(error)) {
    if (file->path().extension() != kExtension) continue;
    std::error_code gone;
    const std::uintmax_t size = file->file_size(gone);
    if (!gone) folder_bytes_ += size;
  }
}

}  // namespace wary::recording
