// A level seen from above, to draw on.
//
//   Picture picture(scene, Floor(scene), {.title = "Fleeing"});
//   picture.line(trail, palette::kBlue);
//   picture.dot(trail.back(), palette::kBlue);
//   picture.label(trail.back(), "hidden");
//   picture.key("walker", palette::kBlue);
//   picture.save("fleeing.png");
//
// Points are in Wary's frame, with x to the right and z down the page. Widths are in pixels.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "service/tools/picture/outlines.h"
#include "service/tools/picture/palette.h"

namespace wary {

class Navmesh;
struct Polygon;

struct PictureOptions {
  std::string title;
  std::string subtitle;
  std::optional<Box> window;  // Heights are ignored. Absent: the level's built-up area.
  float below = kInfinity;    // Floors above this height are cut away too.
  int size = 1600;            // Pixels along the window's longer side.
};

class Picture {
 public:
  // Draws the level with its parts as they start, and its volumes. Keeps no reference.
  Picture(const Scene& scene, const Floor& floor, PictureOptions options = {});

  // Stretches that run under the floor shown are faint.
  void line(std::span<const Vec3> points, Color color, float width = 2);
  void line(Vec3 from, Vec3 to, Color color, float width = 2);
  void dot(Vec3 point, Color color, float width = 9);
  void ring(Vec3 centre, float radius_meters, Color color, float width = 1.5F);
  // Where it lies on the floors that are shown. Returns how many of its islands do.
  std::size_t navmesh(const Navmesh& navmesh);
  // A line each, with a dot at each end that a walker may come out at.
  void links(std::span<const Link> links);
  // Beside `point`.
  void label(Vec3 point, std::string_view text);
  // Adds to the legend.
  void key(std::string text, Color color);

  // The level and what has been drawn on it, without the title and the legend.
  const Canvas& map() const { return map_; }
  const Projection& projection() const { return projection_; }

  // As a PNG. Throws std::runtime_error.
  void save(const std::filesystem::path& file) const;

 private:
  bool under_floor(Vec3 point) const;
  void outline(const Polygon& polygon);

  PictureOptions options_;
  Frame game_frame_;
  Projection projection_;
  Canvas map_;
  Relief relief_;
  std::vector<Key> keys_;
};

}  // namespace wary
