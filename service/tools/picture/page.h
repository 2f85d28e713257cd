// The page round a map: its title above; its scale bar, heights and legend below.
#pragma once

#include <span>
#include <string_view>

#include "service/tools/picture/outlines.h"

namespace wary {

struct Captions {
  std::string_view title;
  std::string_view subtitle;
  float pixels_per_meter;
  Frame game_frame;
  float lowest;  // Of the floors, in metres.
  float highest;
  std::span<const Key> keys;
};

Canvas lay_out_page(const Canvas& map, const Captions& captions);

}  // namespace wary
