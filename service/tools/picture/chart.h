// Charts of measurements, each on a panel of a page.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "service/tools/picture/canvas.h"

namespace wary {

// In pixels of the page.
struct Panel {
  Vec2 corner;  // Top left.
  Vec2 size;
  std::string title;
};

// Runs from zero to `most`, which is above zero.
struct Axis {
  double most;
  std::string name;
};

// Values against two axes. What lies above the top is drawn at the top.
class Chart {
 public:
  // Draws the panel, the grid and the axes. The page must outlive this.
  Chart(Canvas& page, const Panel& panel, const Axis& x, const Axis& y);

  void line(std::span<const Vec2> values, Color color, float width);
  // One that lies above the top is an arrowhead.
  void dots(std::span<const Vec2> values, Color color, float width);
  // Dashed lines across the chart and up it.
  void mark_y(double y, std::string_view label, Color color);
  void mark_x(double x, std::string_view label, Color color);
  // Adds to the legend, from right to left.
  void key(std::string_view label, Color color);

  Vec2 pixel(Vec2 value) const;

 private:
  void tag(Vec2 start, std::string_view label, Color color);

  Canvas& page_;
  Vec2 most_;
  Vec2 origin_;  // The pixel of (0, 0).
  Vec2 far_;     // The pixel of most_.
  Vec2 legend_end_;
};

struct Bar {
  std::string label;
  double value;
  std::string caption;
  Color color;
};

// A row for each bar, on one scale, which the longest fills.
void draw_bars(Canvas& page, const Panel& panel, std::span<const Bar> bars);

}  // namespace wary
