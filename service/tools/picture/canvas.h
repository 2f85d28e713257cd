// Pixels, and antialiased shapes and text to put on them. x runs right and y down; the first
// pixel's centre is (0.5, 0.5). Whatever falls outside is clipped.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace wary {

struct Glyph {
  glm::ivec2 corner;  // Top left, from the middle of the text's left edge.
  glm::ivec2 size;
  std::vector<std::uint8_t> coverage;  // Row by row.
};

// In DejaVu Sans, which is built into the program. `words` are UTF-8; `size` and all results are in
// pixels.
std::vector<Glyph> set_type(std::string_view words, float size);
float text_width(std::string_view words, float size);

using Vec2 = glm::vec2;
using Color = glm::vec4;  // Red, green, blue and opacity, each from 0 to 1.

constexpr Color rgb(std::uint32_t hex, float opacity = 1) {
  return {(hex >> 16) / 255.0F, (hex >> 8 & 0xFF) / 255.0F, (hex & 0xFF) / 255.0F, opacity};
}
constexpr Color faded(Color color, float by) { return {color.r, color.g, color.b, color.a * by}; }

// Shapes are gathered into a stencil, and paint() colours them as one, so that a translucent line
// shows no blots at its joints.
class Canvas {
 public:
  Canvas(int width, int height, Color background);

  int width() const { return width_; }
  int height() const { return height_; }

  Color at(int x, int y) const;
  // Different threads may blend different pixels.
  void blend(int x, int y, Color color);
  void paste(const Canvas& other, int left, int top);

  // With round ends, so a stroke of no length is a dot.
  Canvas& stroke(Vec2 from, Vec2 to, float width);
  Canvas& ring(Vec2 centre, float radius, float width);
  Canvas& triangle(const std::array<Vec2, 3>& corners);
  // UTF-8, `size` pixels high, from the middle of its left edge.
  Canvas& text(Vec2 start, std::string_view words, float size);
  void paint(Color color);

  // Throws std::runtime_error, naming the file and the cause.
  void save_png(const std::filesystem::path& file) const;

 private:
  // Calls coverage(pixel centre) between the two corners.
  template <typename Coverage>
  void cover(Vec2 min, Vec2 max, const Coverage& coverage);

  int width_;
  int height_;
  std::vector<std::uint8_t> pixels_;  // Red, green, blue.
  std::vector<float> stencil_;
  std::vector<int> stencilled_;  // Where the stencil is not zero.
};

}  // namespace wary
