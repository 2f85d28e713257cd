#include "service/tools/picture/chart.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "service/base/text.h"
#include "service/tools/picture/canvas.h"
#include "service/tools/picture/palette.h"

namespace wary {
namespace {

constexpr Color kPanel = rgb(0x1F2631);
constexpr Color kGrid = rgb(0x323C4B);
constexpr float kPadding = 24;
constexpr float kTitleRow = 64;
constexpr float kTitleSize = 22;
constexpr float kTextSize = 17;
constexpr float kGap = 10;

// Between whole pixels.
void fill(Canvas& page, glm::ivec2 corner, glm::ivec2 size, Color color) {
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) page.blend(corner.x + x, corner.y + y, color);
  }
}

// `anchor` is where `place` lies along the text: 0 at its start, 1 at its end.
void write(Canvas& page, Vec2 place, float anchor, std::string_view text, Color color) {
  page.text(place - Vec2{anchor * text_width(text, kTextSize), 0}, text, kTextSize).paint(color);
}

void draw_panel(Canvas& page, const Panel& panel) {
  fill(page, panel.corner, panel.size, kPanel);
  page.text(panel.corner + Vec2{kPadding, kTitleRow / 2}, panel.title, kTitleSize)
      .paint(palette::kText);
}

// 1, 2 or 5 times a power of ten, which divides `most` into at most `steps`.
double round_step(double most, int steps) {
  const double power = std::pow(10, std::floor(std::log10(most / steps)));
  for (const double digit : {1, 2, 5}) {
    if (digit * power * steps >= most) return digit * power;
  }
  return 10 * power;
}

std::string number(double value) {
  return value < 1000 ? fmt::format("{:g}", value) : grouped(std::llround(value));
}

void dash(Canvas& page, Vec2 from, Vec2 to, Color color) {
  const float length = glm::distance(from, to);
  const auto at = [&](float pixels) { return glm::mix(from, to, std::min(1.0F, pixels / length)); };
  for (int done = 0; done < length; done += 14) page.stroke(at(done), at(done + 7), 1.6F);
  page.paint(color);
}

}  // namespace

Chart::Chart(Canvas& page, const Panel& panel, const Axis& x, const Axis& y)
    : page_(page),
      most_(x.most, y.most),
      origin_(panel.corner + Vec2{96, panel.size.y - 68}),
      far_(panel.corner + Vec2{panel.size.x - 1.5F * kPadding, kTitleRow + 28}),
      legend_end_(far_.x, panel.corner.y + kTitleRow / 2) {
  draw_panel(page, panel);
  const double y_step = round_step(y.most, 8);
  for (int i = 0; i * y_step <= y.most * 1.001; ++i) {
    const Vec2 left = pixel({0, i * y_step});
    fill(page, left, {far_.x - left.x, 1}, i == 0 ? palette::kGrey : kGrid);
    write(page, left - Vec2{kGap, 0}, 1, number(i * y_step), palette::kQuietText);
  }
  const double x_step = round_step(x.most, 12);
  for (int i = 0; i * x_step <= x.most * 1.001; ++i) {
    const Vec2 foot = pixel({i * x_step, 0});
    fill(page, foot, {1, 6}, palette::kGrey);
    write(page, foot + Vec2{0, 20}, 0.5F, number(i * x_step), palette::kQuietText);
  }
  write(page, {origin_.x - kGap, far_.y - 24}, 1, y.name, palette::kQuietText);
  write(page, {(origin_.x + far_.x) / 2, origin_.y + 46}, 0.5F, x.name, palette::kQuietText);
}

Vec2 Chart::pixel(Vec2 value) const {
  return glm::mix(origin_, far_, glm::clamp(value / most_, 0.0F, 1.0F));
}

void Chart::line(std::span<const Vec2> values, Color color, float width) {
  for (std::size_t i = 1; i < values.size(); ++i) {
    page_.stroke(pixel(values[i - 1]), pixel(values[i]), width);
  }
  page_.paint(color);
}

void Chart::dots(std::span<const Vec2> values, Color color, float width) {
  for (const Vec2 value : values) {
    const Vec2 centre = pixel(value);
    if (value.y <= most_.y) {
      page_.stroke(centre, centre, width);
    } else {
      const float half = width / 2;
      page_.triangle({centre + Vec2{-half, half}, centre + half, centre - Vec2{0, half}});
    }
  }
  page_.paint(color);
}

void Chart::tag(Vec2 start, std::string_view label, Color color) {
  page_.stroke(start, start + Vec2{text_width(label, kTextSize), 0}, kTextSize + 4)
      .paint(faded(kPanel, 0.85F));
  write(page_, start, 0, label, color);
}

void Chart::mark_y(double y, std::string_view label, Color color) {
  const Vec2 left = pixel({0, y});
  dash(page_, left, {far_.x, left.y}, color);
  tag(left + Vec2{1.5F * kGap, -15}, label, color);
}

void Chart::mark_x(double x, std::string_view label, Color color) {
  const Vec2 foot = pixel({x, 0});
  dash(page_, foot, {foot.x, far_.y}, color);
  const float width = text_width(label, kTextSize);
  const bool fits_right = foot.x + width + 2 * kGap < far_.x;
  tag(foot + Vec2{fits_right ? 1.5F * kGap : -1.5F * kGap - width, -18}, label, color);
}

void Chart::key(std::string_view label, Color color) {
  write(page_, legend_end_, 1, label, palette::kQuietText);
  const Vec2 dot = legend_end_ - Vec2{text_width(label, kTextSize) + 1.4F * kGap, 0};
  page_.stroke(dot, dot, 11).paint(color);
  legend_end_ = dot - Vec2{3 * kGap, 0};
}

void draw_bars(Canvas& page, const Panel& panel, std::span<const Bar> bars) {
  draw_panel(page, panel);
  double longest = 0;
  float labels = 0;
  float captions = 0;
  for (const Bar& bar : bars) {
    longest = std::max(longest, bar.value);
    labels = std::max(labels, text_width(bar.label, kTextSize));
    captions = std::max(captions, text_width(bar.caption, kTextSize));
  }
  const float room = panel.size.x - 2 * (kPadding + kGap) - labels - captions;
  const float row = (panel.size.y - kTitleRow - kPadding) / bars.size();
  const float thickness = std::min(0.62F * row, 26.0F);
  Vec2 root = panel.corner + Vec2{kPadding + labels + kGap, kTitleRow + row / 2};
  for (const Bar& bar : bars) {
    const float length = std::max(1.0, longest > 0 ? room * bar.value / longest : 0);
    write(page, root - Vec2{kGap, 0}, 1, bar.label, palette::kText);
    fill(page, root - Vec2{0, thickness / 2}, {length, thickness}, bar.color);
    write(page, root + Vec2{length + kGap, 0}, 0, bar.caption, palette::kQuietText);
    root.y += row;
  }
}

}  // namespace wary
