// The child process and its limits, and levels on their way out again.
#include <cstdlib>
#include <sstream>

#include <gmock/gmock.h>
#include <unistd.h>

#include "geometry/import/child_process.h"
#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void expect_child_fails(const std::function<std::string()>& work, const ImportLimits& limits,
                        const std::string& cause) {
  EXPECT_THAT([&] { importer::run_in_child(work, limits); },
              ThrowsMessage<ImportError>(HasSubstr(cause)));
}

TEST(Isolation, AHangACrashAndABlowUpAreErrors) {
  expect_child_fails([] { return std::to_string(pause()); }, {.seconds = 0.05},
                     "limit of 0.05 s (--import-seconds)");
  expect_child_fails([]() -> std::string { std::abort(); }, {}, "crashed (Aborted)");
  expect_child_fails([] { return std::string(256 << 20, 'x'); }, {.memory_bytes = 32 << 20},
                     "limit of 32 MiB (--import-memory-mib)");
  expect_child_fails([] { return ""; }, {.seconds = -1}, "--import-seconds must be");
}

TEST(Isolation, ErrorsNameTheFile) {
  const std::filesystem::path large = scratch_file("large.stl", "solid");
  std::filesystem::resize_file(large, 256 << 20);
  EXPECT_THAT(
      [&] { import_level_isolated(large, {}, {.memory_bytes = 8 << 20}); },
      ThrowsMessage<ImportError>(HasSubstr("large.stl: parsing passed the limit of 8 MiB")));
  const std::filesystem::path bad = scratch_file("bad.obj", "v 1");
  EXPECT_THAT([&] { import_level_isolated(bad, {}); },
              ThrowsMessage<ImportError>(refusal("bad.obj", "v 1")));
}

TEST(Isolation, GivesWhatThisProcessWould) {
  const std::filesystem::path file =
      scratch_file("a.wad", wad(door_and_lift(MapForm::kDoom).lumps("E1M1", MapForm::kDoom)));
  const ImportOptions options{.frame = kUnityFrame, .exclude = {"absent"}};
  const ImportedLevel here = import_level(file, options);
  const ImportedLevel there = import_level_isolated(file, options);
  EXPECT_EQ(there.warnings, here.warnings);
  EXPECT_EQ(there.level.frame, kUnityFrame);
  EXPECT_EQ(placed_triangles(there.level), placed_triangles(here.level));
  EXPECT_EQ(mesh_names(there.level), mesh_names(here.level));
  EXPECT_TRUE(mesh_named(there.level, "sky").surface.sky);
  EXPECT_EQ(there.level.parts.at(0).name, "door_1");
}

TEST(Export, ReadsBackAsTheSameTriangles) {
  SKIP_WITHOUT(freedoom_wad(1));
  LevelData level = import_level(freedoom_wad(1), {.map = "E1M1", .frame = kGodotFrame}).level;
  level.parts.back().transform.offset = {0.1F, 1e-7F, 1.0F / 3};
  std::ostringstream text;
  export_obj(level, text);
  const ImportedLevel again = import_bytes("exported.obj", text.str());
  EXPECT_TRUE(placed_triangles(again.level) == placed_triangles(level));
  EXPECT_THAT(again.warnings, ::testing::IsEmpty());
}

}  // namespace
}  // namespace wary::test
