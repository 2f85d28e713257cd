#include "service/tools/picture/picture.h"

#include <algorithm>

#include "service/tools/picture/canvas.h"
#include "service/tools/picture/volumes.h"

namespace wary {
namespace {

constexpr float kLabelSize = 15;
constexpr float kFaint = 0.35F;
constexpr float kPiece = 4;  // Pixels of a line that are faint or not together.
constexpr float kMostPieces = 1000;
constexpr float kLeastHeadroom = 1.5F;  // Metres.

Projection fit(const Scene& scene, const Floor& floor, const PictureOptions& options) {
  Box window = options.window ? *options.window : built_up_area(scene.level(), floor);
  if (window.empty()) window = {Vec3{-1}, Vec3{1}};
  const auto longer_side = [&] { return std::max({window.size().x, window.size().z, 1e-3F}); };
  if (!options.window) window = window.grown(Vec3{std::min(longer_side() * 0.025F, 5.0F)});
  const float scale = options.size / longer_side();
  const Vec2 size = glm::round(Vec2{window.size().x, window.size().z} * scale);
  return {window.min, scale, glm::max(size, 1.0F)};
}

}  // namespace

Picture::Picture(const Scene& scene, const Floor& floor, PictureOptions options)
    : options_(std::move(options)),
      game_frame_(scene.level().game_frame()),
      projection_(fit(scene, floor, options_)),
      map_(projection_.size.x, projection_.size.y, palette::kBackground),
      relief_(scene, floor, projection_, options_.below, map_),
      keys_(draw_outlines(scene.level(), relief_, projection_, map_)) {
  const auto keys = draw_volumes(scene.volumes(), options_.below, relief_, projection_, map_);
  keys_.insert(keys_.end(), keys.begin(), keys.end());
}

bool Picture::under_floor(Vec3 point) const {
  return point.y + kLeastHeadroom < relief_.floor_height(projection_.pixel(point));
}

void Picture::line(std::span<const Vec3> points, Color color, float width) {
  for (const bool faint : {true, false}) {
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const float pixels = glm::distance(points[i], points[i + 1]) * projection_.pixels_per_meter;
      const int pieces = 1 + static_cast<int>(std::min(kMostPieces, pixels / kPiece));
      const auto joint = [&](float n) { return glm::mix(points[i], points[i + 1], n / pieces); };
      for (int n = 0; n < pieces; ++n) {
        if (under_floor(joint(n + 0.5F)) != faint) continue;
        map_.stroke(projection_.pixel(joint(n)), projection_.pixel(joint(n + 1)), width);
      }
    }
    map_.paint(faint ? faded(color, kFaint) : color);
  }
}

void Picture::line(Vec3 from, Vec3 to, Color color, float width) {
  line(std::array{from, to}, color, width);
}

void Picture::dot(Vec3 point, Color color, float width) {
  const Vec2 pixel = projection_.pixel(point);
  const float strength = under_floor(point) ? kFaint : 1;
  map_.stroke(pixel, pixel, width * 1.35F).paint(faded(palette::kWhite, color.a * strength));
  map_.stroke(pixel, pixel, width).paint(faded(color, strength));
}

void Picture::ring(Vec3 centre, float radius_meters, Color color, float width) {
  map_.ring(projection_.pixel(centre), radius_meters * projection_.pixels_per_meter, width)
      .paint(color);
}

void Picture::links(std::span<const Link> links) {
  constexpr float kDotWidth = 6;
  for (const Link& link : links) {
    line(link.start, link.end, palette::kLink, 1.5F);
    if (!link.one_way) dot(link.start, palette::kLink, kDotWidth);
    dot(link.end, palette::kLink, kDotWidth);
  }
  if (!links.empty()) key("link", palette::kLink);
}

void Picture::label(Vec3 point, std::string_view text) {
  constexpr float kGap = 24;
  const float width = text_width(text, kLabelSize);
  Vec2 start = projection_.pixel(point);
  start.x += start.x + 2 * kGap + width < map_.width() ? kGap : -kGap - width;
  map_.stroke(start, start + Vec2{width, 0}, kLabelSize + 7)
      .paint(faded(palette::kBackground, 0.85F));
  map_.text(start, text, kLabelSize).paint(palette::kText);
}

void Picture::key(std::string text, Color color) { keys_.push_back({std::move(text), color}); }

}  // namespace wary
