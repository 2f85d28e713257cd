#include "service/tools/games/shapes.h"

namespace wary {
namespace {

// `outline` is convex and runs anticlockwise, seen from above.
void add_prism(Mesh& mesh, const std::vector<Vec3>& outline, float height) {
  const std::uint32_t first = mesh.vertices.size();
  const std::uint32_t sides = outline.size();
  for (const Vec3 corner : outline) {
    mesh.vertices.insert(mesh.vertices.end(), {corner, corner + kUp * height});
  }
  const auto low = [&](std::uint32_t i) { return first + 2 * (i % sides); };
  const auto high = [&](std::uint32_t i) { return low(i) + 1; };
  for (std::uint32_t i = 0; i < sides; ++i) {
    mesh.indices.insert(mesh.indices.end(),
                        {low(i), low(i + 1), high(i + 1), low(i), high(i + 1), high(i)});
  }
  for (std::uint32_t i = 1; i + 1 < sides; ++i) {
    mesh.indices.insert(mesh.indices.end(),
                        {high(0), high(i), high(i + 1), low(0), low(i + 1), low(i)});
  }
}

}  // namespace

void add_quad(Mesh& mesh, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const std::uint32_t first = mesh.vertices.size();
  mesh.vertices.insert(mesh.vertices.end(), {a, b, c, d});
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + corner);
}

void add_block(Mesh& mesh, const Box& box) {
  const auto [min, max] = box;
  add_prism(mesh, {min, {min.x, min.y, max.z}, {max.x, min.y, max.z}, {max.x, min.y, min.z}},
            box.size().y);
}

void add_column(Mesh& mesh, Vec3 base, float radius, float height, int sides) {
  std::vector<Vec3> outline;
  outline.reserve(sides);
  for (int i = 0; i < sides; ++i) {
    outline.push_back(base + turned_left({radius, 0, 0}, 2 * kPi * (i + 0.5F) / sides));
  }
  add_prism(mesh, outline, height);
}

}  // namespace wary
