// The page round a Picture's map: its title above; its scale bar, heights and legend below.
#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "service/tools/picture/canvas.h"
#include "service/tools/picture/palette.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

constexpr int kMargin = 24;
constexpr int kNarrowestPage = 640;
constexpr int kTitleRow = 40;
constexpr int kLegendRow = 32;
constexpr float kTitleSize = 27;
constexpr float kTextSize = 18;
constexpr float kGap = 10;

// A symbol in the legend, with the words that follow it.
struct Item {
  float width;
  std::function<void(Canvas&, Vec2)> draw;  // From the middle of its left edge.
  std::string text;
};

// The largest of 1, 2 or 5 times a power of ten that is at most `most`.
float round_length(float most) {
  const float power = std::pow(10.0F, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

Item scale_bar(float pixels_per_meter, const Frame& game_frame) {
  const float meters = round_length(200 / pixels_per_meter);
  const float width = meters * pixels_per_meter;
  const auto draw = [width](Canvas& page, Vec2 left) {
    const Vec2 right = left + Vec2{width, 0};
    const Vec2 tick{0, 5};
    page.stroke(left, right, 2).stroke(left - tick, left + tick, 2);
    page.stroke(right - tick, right + tick, 2).paint(palette::kText);
  };
  std::string text = fmt::format("{:g} m", meters);
  if (game_frame.units_per_meter != 1) {
    text += fmt::format(" ({:g} units)", game_frame.length_out(meters));
  }
  return {width, draw, text};
}

Item height_ramp(const Relief& relief) {
  constexpr int kWidth = 96;
  const bool flat = relief.highest() == relief.lowest();
  const auto draw = [flat](Canvas& page, Vec2 left) {
    for (int i = 0; i < kWidth * 14; ++i) {
      const int x = i % kWidth;
      page.blend(static_cast<int>(left.x) + x, static_cast<int>(left.y) - 7 + i / kWidth,
                 palette::floor(flat ? 0.5F : x / (kWidth - 1.0F)));
    }
  };
  const auto tenths = [](float height) { return std::round(height * 10) / 10 + 0.0F; };  // No -0.
  if (flat) return {kWidth, draw, "floor"};
  return {
      kWidth, draw,
      fmt::format("floor, {:g} to {:g} m high", tenths(relief.lowest()), tenths(relief.highest()))};
}

Item swatch(const Key& key) {
  const auto draw = [color = key.color](Canvas& page, Vec2 left) {
    const Vec2 from = left + Vec2{7, 0};
    const Vec2 to = left + Vec2{21, 0};
    page.stroke(from, to, 14).paint(palette::floor(0.5F));
    page.stroke(from, to, 11).paint(color);
  };
  return {28, draw, key.text};
}

}  // namespace

void Picture::save(const std::filesystem::path& file) const {
  std::vector<Item> items{scale_bar(projection_.pixels_per_meter, game_frame_),
                          height_ramp(relief_)};
  for (const Key& key : keys_) items.push_back(swatch(key));

  const int width = std::max(map_.width() + 2 * kMargin, kNarrowestPage);
  const bool titled = !options_.title.empty() || !options_.subtitle.empty();
  const int map_top = kMargin + (titled ? kTitleRow : 0);
  std::vector<Vec2> places;
  Vec2 next{kMargin, map_top + map_.height() + kLegendRow * 0.75F};
  for (const Item& item : items) {
    const float whole = item.width + kGap + text_width(item.text, kTextSize);
    if (next.x + whole > width - kMargin) next = {kMargin, next.y + kLegendRow};
    places.push_back(next);
    next.x += std::round(whole + 3 * kGap);
  }

  Canvas page(width, static_cast<int>(next.y) + kMargin + 4, palette::kBackground);
  page.paste(map_, (width - map_.width()) / 2, map_top);
  const Vec2 title{kMargin, kMargin + 12};
  page.text(title, options_.title, kTitleSize).paint(palette::kText);
  const Vec2 subtitle = title + Vec2{text_width(options_.title, kTitleSize) + 2 * kGap, 3};
  page.text(subtitle, options_.subtitle, kTextSize).paint(palette::kQuietText);
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].draw(page, places[i]);
    page.text(places[i] + Vec2{items[i].width + kGap, 0}, items[i].text, kTextSize)
        .paint(palette::kQuietText);
  }
  page.save_png(file);
}

}  // namespace wary
