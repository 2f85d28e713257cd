#include "service/tools/picture/canvas.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <stb/stb_image_write.h>

namespace wary {
namespace {

constexpr int kChannels = 3;

// The stretch of a segment, from 0 to 1, that lies between two corners. Empty if x > y.
Vec2 clipped(Vec2 from, Vec2 along, Vec2 min, Vec2 max) {
  Vec2 stretch{0, 1};
  for (const int axis : {0, 1}) {
    if (along[axis] == 0) continue;
    const float a = (min[axis] - from[axis]) / along[axis];
    const float b = (max[axis] - from[axis]) / along[axis];
    stretch = {std::max(stretch.x, std::min(a, b)), std::min(stretch.y, std::max(a, b))};
  }
  return stretch;
}

float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

}  // namespace

Canvas::Canvas(int width, int height, Color background)
    : width_(width),
      height_(height),
      pixels_(width * height * kChannels),
      stencil_(width * height) {
  const Color bytes = glm::round(background * 255.0F);
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    pixels_[i] = bytes[static_cast<int>(i % kChannels)];
  }
}

Color Canvas::at(int x, int y) const {
  const std::uint8_t* pixel = &pixels_[(y * width_ + x) * kChannels];
  return Color{pixel[0], pixel[1], pixel[2], 255} / 255.0F;
}

void Canvas::blend(int x, int y, Color color) {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
  const Color mixed = glm::clamp(glm::mix(at(x, y), color, color.a), 0.0F, 1.0F) * 255.0F + 0.5F;
  for (int i = 0; i < kChannels; ++i) pixels_[(y * width_ + x) * kChannels + i] = mixed[i];
}

void Canvas::paste(const Canvas& other, int left, int top) {
  for (int y = 0; y < other.height_; ++y) {
    for (int x = 0; x < other.width_; ++x) blend(left + x, top + y, other.at(x, y));
  }
}

template <typename Coverage>
void Canvas::cover(Vec2 min, Vec2 max, const Coverage& coverage) {
  if (std::isnan(min.x + min.y + max.x + max.y)) return;
  const Vec2 size{width_, height_};
  const glm::ivec2 first = glm::clamp(glm::floor(min), Vec2{0}, size);
  const glm::ivec2 end = glm::clamp(glm::ceil(max), Vec2{0}, size);
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      const float covered = std::min(1.0F, coverage(Vec2{x, y} + 0.5F));
      float& stencil = stencil_[y * width_ + x];
      if (!(covered > stencil)) continue;
      if (stencil == 0) stencilled_.push_back(y * width_ + x);
      stencil = covered;
    }
  }
}

Canvas& Canvas::stroke(Vec2 from, Vec2 to, float width) {
  constexpr float kPiece = 16;  // Pixels. A long diagonal's own box would be mostly empty.
  const float reach = width / 2 + 0.5F;
  const Vec2 along = to - from;
  const float length = std::max(glm::length(along), 1e-6F);
  const Vec2 stretch = clipped(from, along, Vec2{-reach}, Vec2{width_, height_} + reach);
  if (!std::isfinite(length) || stretch.x > stretch.y) return *this;

  const auto coverage = [&](Vec2 pixel) {
    const float share = std::clamp(glm::dot(pixel - from, along) / (length * length), 0.0F, 1.0F);
    return std::min(width, reach - glm::distance(pixel, from + along * share));
  };
  const int pieces = static_cast<int>((stretch.y - stretch.x) * length / kPiece) + 1;
  const auto joint = [&](float i) {
    return from + along * glm::mix(stretch.x, stretch.y, i / pieces);
  };
  for (int i = 0; i < pieces; ++i) {
    const Vec2 a = joint(i);
    const Vec2 b = joint(i + 1);
    cover(glm::min(a, b) - reach, glm::max(a, b) + reach, coverage);
  }
  return *this;
}

Canvas& Canvas::ring(Vec2 centre, float radius, float width) {
  const float reach = width / 2 + 0.5F;
  cover(centre - (radius + reach), centre + (radius + reach),
        [&](Vec2 pixel) { return reach - std::abs(glm::distance(pixel, centre) - radius); });
  return *this;
}

Canvas& Canvas::triangle(const std::array<Vec2, 3>& corners) {
  const Vec2 a = corners[0];
  const Vec2 b = corners[1];
  const Vec2 c = corners[2];
  const float area = cross(b - a, c - a);
  cover(glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)), [&](Vec2 pixel) {
    const auto inside = [&](Vec2 from, Vec2 to) {
      return cross(to - from, pixel - from) * area > 0;
    };
    return inside(a, b) && inside(b, c) && inside(c, a) ? 1.0F : 0.0F;
  });
  return stroke(a, b, 1).stroke(b, c, 1).stroke(c, a, 1);
}

Canvas& Canvas::text(Vec2 start, std::string_view words, float size) {
  for (const Glyph& glyph : set_type(words, size)) {
    const Vec2 corner = glm::round(start) + Vec2{glyph.corner};
    cover(corner, corner + Vec2{glyph.size}, [&](Vec2 pixel) {
      const glm::ivec2 within = pixel - corner;
      return glyph.coverage[within.y * glyph.size.x + within.x] / 255.0F;
    });
  }
  return *this;
}

void Canvas::paint(Color color) {
  for (const int i : stencilled_) {
    blend(i % width_, i / width_, faded(color, stencil_[i]));
    stencil_[i] = 0;
  }
  stencilled_.clear();
}

void Canvas::save_png(const std::filesystem::path& file) const {
  std::ofstream out(file, std::ios::binary);
  const auto write = [](void* stream, void* bytes, int size) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), size);
  };
  if (!out ||
      stbi_write_png_to_func(write, &out, width_, height_, kChannels, pixels_.data(), 0) == 0 ||
      !out.flush()) {
    throw std::runtime_error("cannot write " + file.string() + ": " + std::strerror(errno));
  }
}

}  // namespace wary
