// Bakes that are kept on disk across restarts.
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>
#include <unistd.h>

#include "geometry/ground/tile_file.h"
#include "geometry/ground/tile_store.h"
#include "service/host/bake_cache.h"
#include "tests/service/host/messages.h"

namespace wary::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  ~Cache() override { fs::remove_all(folder_); }

  // One run of a server, which needs a few tiles of the yard. Returns how many it had to bake.
  std::uint64_t run(const std::string& digest = "a", std::uint64_t most_bytes = 1U << 20U) {
    const auto tiles = std::make_shared<TileStores>(level_);
    BakeCache cache(folder_, most_bytes);
    cache.serve(digest, tiles);
    const std::shared_ptr<TileStore> store = tiles->find(Walker());
    TileRange{{0, -1}, {1, 0}}.for_each([&](TileKey key) { store->finish(key, {}); });
    packed_ = pack_tiles(*store);
    return store->bake_count();
  }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder_), {}}; }
  static std::string read(const fs::path& file) {
    return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
  }
  static void write(const fs::path& file, const std::string& bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
  }

  const fs::path folder_ = fs::temp_directory_path() / ("wary-cache-" + std::to_string(getpid()));
  const std::shared_ptr<const Level> level_ = std::make_shared<const Level>(yard());
  std::string packed_;  // The last run's tiles.
};

TEST_F(Cache, ARestartBakesNothingAndHasTheSameTiles) {
  EXPECT_EQ(run(), 4U);
  const std::string baked = packed_;
  EXPECT_EQ(run(), 0U);
  EXPECT_EQ(packed_, baked);
  EXPECT_EQ(run("another level"), 4U);
}

TEST_F(Cache, ADamagedFileIsBakedAgain) {
  run();
  const fs::path file = files().at(0);
  const std::string whole = read(file);
  for (std::size_t at = 0; at < whole.size(); at += 97) {
    std::string flipped = whole;
    flipped[at] ^= 4;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      write(file, damaged);
      ASSERT_EQ(run(), 4U) << at;
      ASSERT_EQ(read(file), whole) << at;
    }
  }
}

TEST_F(Cache, TilesOfAnotherFormatOrBakeAreRefused) {
  run();
  TileStores stores(level_);
  EXPECT_NE(unpack_tiles(packed_, stores), nullptr);
  for (const std::size_t version : {4, 8}) {
    std::string other = packed_;
    ++other[version];
    EXPECT_EQ(unpack_tiles(other, stores), nullptr);
  }
}

TEST_F(Cache, TheLeastRecentlyUsedMakeWayAndOtherFilesAreLeftAlone) {
  run("a");
  const std::uint64_t room = 2 * fs::file_size(files().at(0));
  write(folder_ / "notes.txt", std::string(2 * room, 'x'));
  const auto let_time_pass = [&] {
    for (const fs::path& file : files()) {
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
  };
  for (const char* digest : {"b", "a", "c"}) {
    let_time_pass();
    run(digest, room);
  }
  EXPECT_EQ(files().size(), 3U);
  EXPECT_EQ(run("a", room), 0U);
  EXPECT_EQ(run("b", room), 4U);
  EXPECT_EQ(run("d", 10), 4U);
  EXPECT_THAT(files(), testing::ElementsAre(folder_ / "notes.txt"));
}

TEST_F(Cache, AFolderThatCannotBeMadeIsRefusedByName) {
  write(folder_, "a file");
  EXPECT_THAT([&] { run(); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("--cache")));
}

}  // namespace
}  // namespace wary::test
