// Baked tiles on disk, so that a restart need not bake them again: a file for each level and size
// of body, named by both. Nothing in the folder is precious, and several servers may share it.
//
// Any number of threads may call it. Files are written on a thread of its own.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace wary {

class TileStore;
class TileStores;

class BakeCache {
 public:
  // Throws std::runtime_error if it cannot write there.
  BakeCache(std::filesystem::path folder, std::uint64_t most_bytes);
  ~BakeCache();

  // Loads what it has for the level with this digest, and from now on saves what is baked on it.
  void serve(const std::string& digest, const std::shared_ptr<TileStores>& tiles);
  // Without waiting for the thread to.
  void save();

 private:
  struct Served {
    std::string digest;
    std::weak_ptr<TileStores> tiles;
  };
  struct Saved {
    std::size_t tiles = 0;
    std::uint64_t bake_count = 0;  // Of its store, when that was last looked at.
  };

  // The caller holds mutex_ for these.
  std::vector<std::filesystem::path> files_newest_first() const;
  std::filesystem::path file_for(const std::string& digest, const TileStore& store) const;
  void save(const std::filesystem::path& file, const TileStore& store);
  void trim();

  void keep_saving(const std::stop_token& stop);

  const std::filesystem::path folder_;
  const std::uint64_t most_bytes_;

  std::mutex mutex_;  // Guards these, and the folder.
  std::vector<Served> served_;
  std::map<std::filesystem::path, Saved> saved_;
  bool warned_ = false;

  std::jthread saver_;
};

}  // namespace wary
