// Closed solids for levels that are made in code. They face outward; Y is up.
#pragma once

#include "geometry/mesh.h"

namespace wary {

void add_quad(Mesh& mesh, Vec3 a, Vec3 b, Vec3 c, Vec3 d);
void add_block(Mesh& mesh, const Box& box);
// Upright, with `base` at the centre of its underside.
void add_column(Mesh& mesh, Vec3 base, float radius, float height, int sides = 12);

}  // namespace wary
