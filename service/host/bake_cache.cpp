// A file is the CRC-32 of what follows, and then what pack_tiles() makes.
#include "service/host/bake_cache.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include <absl/strings/str_cat.h>
#include <unistd.h>
#include <zlib.h>

#include "geometry/ground/tile_file.h"
#include "service/base/log.h"
#include "service/base/text.h"
#include "service/base/timers.h"

namespace wary {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kBetweenSaves{1};
constexpr int kRestToWork = 30;  // A large file is written less often.
constexpr std::size_t kChecksumSize = 8;

std::string checksum_of(std::string_view bytes) {
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return absl::StrCat(absl::Hex(sum, absl::kZeroPad8));
}

std::shared_ptr<TileStore> load(const fs::path& file, TileStores& tiles) {
  std::ostringstream whole;
  whole << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string_view bytes = whole.view();
  const std::string_view packed = bytes.substr(std::min(kChecksumSize, bytes.size()));
  return bytes.starts_with(checksum_of(packed)) ? unpack_tiles(packed, tiles) : nullptr;
}

}  // namespace

BakeCache::BakeCache(fs::path folder, std::uint64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (!error && access(folder_.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw std::runtime_error("--cache: cannot write in " + quote(folder_.string()) + ": " +
                             error.message());
  }
  trim();
  saver_ = std::jthread([this](const std::stop_token& stop) { keep_saving(stop); });
}

BakeCache::~BakeCache() {
  saver_ = {};
  save();
}

void BakeCache::keep_saving(const std::stop_token& stop) {
  std::mutex unshared;
  std::condition_variable_any wake;
  std::unique_lock lock(unshared);
  for (Clock::duration took{}; !wake.wait_for(lock, stop, kBetweenSaves + kRestToWork * took,
                                              [&] { return stop.stop_requested(); });) {
    const Clock::time_point start = Clock::now();
    save();
    took = Clock::now() - start;
  }
}

// Ours alone, with what a crash left half written. Another server may take any away meanwhile.
std::vector<fs::path> BakeCache::files_newest_first() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> dated;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.path().extension() != ".wary-tiles" || !entry.is_regular_file(error)) continue;
    dated.emplace_back(entry.last_write_time(error), entry.path());
  }
  std::ranges::sort(dated, std::greater());
  std::vector<fs::path> files;
  files.reserve(dated.size());
  for (auto& [time, file] : dated) files.push_back(std::move(file));
  return files;
}

fs::path BakeCache::file_for(const std::string& digest, const TileStore& store) const {
  const std::array sizes = sizes_of(store.walker());
  const std::string size =
      absl::StrCat(std::string(reinterpret_cast<const char*>(sizes.data()), sizeof(sizes)),
                   store.walker().barred);
  return folder_ / absl::StrCat(digest, "-", checksum_of(size), ".wary-tiles");
}

void BakeCache::serve(const std::string& digest, const std::shared_ptr<TileStores>& tiles) {
  const std::lock_guard guard(mutex_);
  served_.push_back({digest, tiles});
  std::size_t loaded = 0;
  for (const fs::path& file : files_newest_first()) {
    if (!file.filename().string().starts_with(digest) || loaded == TileStores::kMostIdle) continue;
    std::error_code error;
    if (const std::shared_ptr<TileStore> store = load(file, *tiles)) {
      saved_[file] = {store->tile_count()};
      fs::last_write_time(file, fs::file_time_type::clock::now(), error);
      ++loaded;
    } else {
      log::info(quote(file.string()) + " is damaged or outdated, and will be baked again");
      fs::remove(file, error);
      saved_.erase(file);
    }
  }
}

void BakeCache::save() {
  const std::lock_guard guard(mutex_);
  std::erase_if(served_, [](const Served& level) { return level.tiles.expired(); });
  for (const auto& [digest, weak_tiles] : served_) {
    const std::shared_ptr<TileStores> tiles = weak_tiles.lock();
    if (!tiles) continue;
    for (const std::shared_ptr<TileStore>& store : tiles->all())
      save(file_for(digest, *store), *store);
  }
}

void BakeCache::save(const fs::path& file, const TileStore& store) {
  Saved& saved = saved_[file];
  const std::uint64_t bake_count = store.bake_count();
  std::error_code error;
  if (std::exchange(saved.bake_count, bake_count) == bake_count ||
      (store.tile_count() <= saved.tiles && fs::exists(file, error))) {
    return;
  }
  saved.tiles = store.tile_count();
  const std::string bytes = pack_tiles(store);
  const fs::path draft = folder_ / absl::StrCat("draft-", getpid(), ".wary-tiles");
  std::string problem = "it is larger than --cache-max-mib";
  if (kChecksumSize + bytes.size() <= most_bytes_) {
    std::ofstream out(draft, std::ios::binary);
    out << checksum_of(bytes) << bytes;
    out.close();
    out ? fs::rename(draft, file, error) : error.assign(errno, std::generic_category());
    if (out && !error) return trim();
    problem = error.message();
    fs::remove(draft, error);
  }
  if (!std::exchange(warned_, true))
    log::warn("cannot save " + quote(file.string()) + ": " + problem);
}

void BakeCache::trim() {
  std::uint64_t total = 0;
  for (const fs::path& file : files_newest_first()) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) continue;
    total += size;
    if (total > most_bytes_) fs::remove(file, error);
  }
}

}  // namespace wary
