#include "service/tools/picture/picture.h"

#include <gtest/gtest.h>
#include <stb/stb_image.h>
#include <unistd.h>

#include "geometry/ground/furniture.h"
#include "geometry/ground/ground.h"
#include "service/observe/floor/floor.h"
#include "service/tools/picture/canvas.h"
#include "service/tools/picture/chart.h"
#include "tests/support/level_builder.h"

namespace wary {
namespace {

using test::LevelBuilder;

testing::AssertionResult alike(Color a, Color b) {
  if (glm::distance(Vec3{a}, Vec3{b}) < 0.02F) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << a.r << " " << a.g << " " << a.b << " against " << b.r << " " << b.g << " " << b.b;
}

// In pixels, of white on black.
float ink(const Canvas& canvas) {
  float sum = 0;
  for (int y = 0; y < canvas.height(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) sum += canvas.at(x, y).r;
  }
  return sum;
}

template <typename Draw>
float ink_of(const Draw& draw) {
  Canvas canvas(100, 100, rgb(0));
  draw(canvas).paint(palette::kWhite);
  return ink(canvas);
}

// Of the pixels that are pure green.
Box green_pixels(const Canvas& canvas, int top, int bottom) {
  Box box;
  for (int y = top; y < bottom; ++y) {
    for (int x = 0; x < canvas.width(); ++x) {
      if (canvas.at(x, y) == rgb(0x00FF00)) box.add(Vec3{x, y, 0});
    }
  }
  return box;
}

TEST(Chart, PlacesValuesInProportionAndKeepsThemOnThePanel) {
  const auto place = [](Vec2 value) {
    Canvas page(600, 400, rgb(0));
    Chart(page, {{0, 0}, {600, 400}, "Title"}, {10, "x"}, {40, "y"})
        .dots(std::array{value}, rgb(0x00FF00), 9);
    return green_pixels(page, 0, 400).centre();
  };
  const Vec3 origin = place({0, 0});
  const Vec3 far = place({10, 40});
  EXPECT_GT(far.x, origin.x + 400);
  EXPECT_LT(far.y, origin.y - 200);
  EXPECT_LT(glm::distance(place({2.5F, 30}), glm::mix(origin, far, Vec3{0.25F, 0.75F, 0})), 1.5F);
  EXPECT_LT(glm::distance(place({10, 1e9F}), far), 2);
}

TEST(Chart, DrawsBarsOnOneScale) {
  Canvas page(600, 400, rgb(0));
  const std::array bars{Bar{"a", 2, "2", rgb(0x00FF00)}, Bar{"b", 8, "8", rgb(0x00FF00)}};
  draw_bars(page, {{0, 0}, {600, 400}, "Title"}, bars);
  const float longer = green_pixels(page, 220, 400).size().x;
  EXPECT_GT(longer, 400);
  EXPECT_NEAR(green_pixels(page, 0, 220).size().x, longer / 4, 2);
}

TEST(Canvas, CoversEachShapesArea) {
  EXPECT_NEAR(ink_of([](Canvas & c) -> auto& {
                return c.stroke({10, 20}, {70, 65}, 4);
              }),
              75 * 4 + kPi * 4, 3);
  EXPECT_NEAR(ink_of([](Canvas & c) -> auto& {
                return c.stroke({50, 50}, {50, 50}, 20);
              }),
              kPi * 100, 3);
  EXPECT_NEAR(ink_of([](Canvas & c) -> auto& {
                return c.ring({50, 50}, 30, 2);
              }),
              2 * kPi * 30 * 2, 4);
}

TEST(Canvas, ClipsWhatIsFarOffOrNotANumber) {
  EXPECT_NEAR(ink_of([](Canvas & c) -> auto& {
                return c.stroke({-1e5F, 50}, {1e5F, 50}, 2);
              }),
              200, 2);
  EXPECT_EQ(ink_of([](Canvas & c) -> auto& { return c.stroke({0, -1e9F}, {1e9F, -9}, 2); }), 0);
  EXPECT_EQ(ink_of([](Canvas & c) -> auto& { return c.stroke({NAN, 0}, {5, 5}, 2); }), 0);
  EXPECT_EQ(ink_of([](Canvas & c) -> auto& { return c.ring({kInfinity, 0}, 5, 2); }), 0);
}

TEST(Canvas, LeavesNoBlotWhereStrokesMeet) {
  Canvas canvas(40, 40, rgb(0));
  canvas.stroke({5, 20}, {20, 20}, 6).stroke({20, 20}, {20, 35}, 6).paint(rgb(0xFFFFFF, 0.5F));
  EXPECT_TRUE(alike(canvas.at(20, 20), canvas.at(10, 20)));
}

TEST(Font, ReadsUtf8AndSurvivesOtherBytes) {
  EXPECT_EQ(set_type("é²", 20).size(), 2);
  EXPECT_FLOAT_EQ(text_width("é", 20), text_width("e", 20));
  EXPECT_EQ(set_type("a\xFF\xE2z\xC3", 20).size(), 5);
  EXPECT_GT(ink_of([](Canvas & c) -> auto& { return c.text({5, 50}, "Wary", 30); }), 100);
}

// A roofed hall at 20 pixels a metre, with a dividing wall, a pillar, a balcony and a door.
class Hall : public testing::Test {
 protected:
  static LevelData level() {
    LevelBuilder level;
    level.box({0, 0, 0}, {20, 6, 10}).wall({8, 0}, {8, 6}, 6).box({3, 0, 3}, {5, 6, 5});
    level.floor({14, 0}, {20, 10}, 3).wall({17, 0}, {17, 3}, 6).box({18, 3, 4}, {18.6F, 6, 6});
    return level.part("door").box({7.8F, 0, 8}, {8.2F, 2, 10});
  }
  Picture draw(float below = kInfinity) const {
    return {surveyed_.scene,
            surveyed_.floor,
            {.window = Box{{-2, 0, -2}, {22, 0, 12}}, .below = below, .size = 480}};
  }
  static Color at(const Picture& picture, float x, float z) {
    return picture.map().at(static_cast<int>((x + 2) * 20), static_cast<int>((z + 2) * 20));
  }

  SurveyedLevel surveyed_{level()};
};

TEST_F(Hall, ShowsItsFloorsThroughItsRoof) {
  const Picture picture = draw();
  EXPECT_EQ(picture.map().width(), 480);
  EXPECT_EQ(picture.map().height(), 280);
  EXPECT_TRUE(alike(at(picture, -1, 5), palette::kBackground));
  EXPECT_TRUE(alike(at(picture, 11, 5), palette::floor(0)));
  EXPECT_TRUE(alike(at(picture, 16, 7), palette::floor(1)));
  EXPECT_TRUE(alike(at(picture, 4, 4), palette::kSolid));
  EXPECT_TRUE(alike(at(picture, 18.3F, 5), palette::kSolid));
  EXPECT_TRUE(alike(at(picture, 8, 3), palette::kWall));
  EXPECT_LT(glm::distance(at(picture, 8, 9), palette::kPart), 0.1F);
}

TEST_F(Hall, LosesItsBalconyWhenCutBelowIt) {
  const Picture picture = draw(1);
  EXPECT_TRUE(alike(at(picture, 16, 7), at(picture, 11, 5)));
}

TEST_F(Hall, TakesMarksWhereTheyArePut) {
  Picture picture = draw();
  picture.line({9, 0, 7}, {19, 0, 7}, palette::kRed, 4);
  picture.dot({2, 0, 8}, palette::kBlue);
  picture.ring({11, 0, 3}, 1.5F, palette::kGreen, 4);
  EXPECT_TRUE(alike(at(picture, 11, 7), palette::kRed));
  EXPECT_TRUE(alike(at(picture, 2, 8), palette::kBlue));
  EXPECT_TRUE(alike(at(picture, 12.5F, 3), palette::kGreen));
  EXPECT_TRUE(alike(at(picture, 11, 3), palette::floor(0)));

  // Under the balcony it is faint.
  EXPECT_FALSE(alike(at(picture, 16, 7), palette::kRed));
  EXPECT_FALSE(alike(at(picture, 16, 7), palette::floor(1)));
}

TEST_F(Hall, ShowsEachIslandOfItsNavmeshInAColour) {
  Ground ground(TileStores(surveyed_.scene.shared_level()).find(Walker()));
  const Arrangement parts = Furniture(surveyed_.scene).at_rest();
  ground.bake_now(parts, tiles_of(surveyed_.level(), ground.navmesh().tiling(), parts));
  const Picture bare = draw();
  Picture picture = draw();
  EXPECT_EQ(picture.navmesh(ground.navmesh()), 2U);  // The floor and the balcony.
  EXPECT_TRUE(alike(at(picture, 11, 5), at(picture, 1.5F, 8)));
  EXPECT_FALSE(alike(at(picture, 11, 5), at(bare, 11, 5)));
  EXPECT_FALSE(alike(at(picture, 16, 7), at(bare, 16, 7)));
  EXPECT_TRUE(alike(at(picture, 8.3F, 3), at(bare, 8.3F, 3)));  // Too near the wall.
}

TEST_F(Hall, SavesAsAPngWithTheMapInIt) {
  const std::string file = testing::TempDir() + "wary-hall-" + std::to_string(getpid()) + ".png";
  Picture picture = draw();
  picture.dot({2, 0, 8}, rgb(0x123456), 20);
  picture.save(file);
  int width = 0;
  int height = 0;
  std::uint8_t* pixels = stbi_load(file.c_str(), &width, &height, nullptr, 3);
  std::filesystem::remove(file);
  ASSERT_NE(pixels, nullptr);
  int dotted = 0;
  for (int i = 0; i < 3 * width * height; i += 3) {
    dotted += pixels[i] == 0x12 && pixels[i + 1] == 0x34 && pixels[i + 2] == 0x56;
  }
  stbi_image_free(pixels);
  EXPECT_NEAR(dotted, kPi * square(9.5F), 15);
  EXPECT_THROW(picture.save(file + "/no/such/folder.png"), std::runtime_error);
}

TEST(Picture, OfNothingIsBackground) {
  const SurveyedLevel nothing(LevelData{});
  const Picture picture(nothing.scene, nothing.floor, {.size = 64});
  EXPECT_TRUE(alike(picture.map().at(32, 32), palette::kBackground));
}

TEST(Picture, ShowsWaterOverLowerGroundAndOutlinesZones) {
  LevelData level = LevelBuilder().ground(20).box({-8, 0, -2}, {-4, 3, 2});
  const glm::mat3 edges(Vec3(12, 0, 0), Vec3(0, 2, 0), Vec3(0, 0, 12));
  const auto color_at = [&](Vec3 point) {
    const Scene scene(std::make_shared<Level>(level));
    const Picture picture(scene, Floor(scene), {.window = Box{Vec3(-20), Vec3(20)}, .size = 200});
    const glm::ivec2 pixel = picture.projection().pixel(point);
    return picture.map().at(pixel.x, pixel.y);
  };
  const Color ground = color_at({-6, 0, 4});
  const Color island = color_at({-6, 0, 0});
  level.volumes = {{"lake", {edges, {-12, 0, -6}}, "", true},
                   {"camp", {edges, {4, 0, -6}}, "safe"}};
  EXPECT_TRUE(alike(color_at({-6, 0, 4}), glm::mix(ground, palette::kWater, 0.8F)));
  EXPECT_TRUE(alike(color_at({-6, 0, 0}), island));
  EXPECT_TRUE(alike(color_at({4, 0, 0}), palette::area(0)));
  EXPECT_TRUE(alike(color_at({10, 0, 0}), ground));
}

}  // namespace
}  // namespace wary
