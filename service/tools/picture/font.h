// Lettering in DejaVu Sans, which is built into the program so that no font need be installed.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

namespace wary {

struct Glyph {
  glm::ivec2 corner;  // Top left, from the middle of the text's left edge.
  glm::ivec2 size;
  std::vector<std::uint8_t> coverage;  // Row by row.
};

// `words` are UTF-8; `size` and all results are in pixels.
std::vector<Glyph> set_type(std::string_view words, float size);
float text_width(std::string_view words, float size);

}  // namespace wary
