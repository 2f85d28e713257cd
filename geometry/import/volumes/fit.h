// Turns the meshes that mark water and zones into volumes.
#pragma once

#include <span>

#include "geometry/import/import.h"

namespace wary::importer {

// Adds a box for each connected piece of `meshes`, which are in the level's frame.
void fit_zones(std::span<const Mesh> meshes, ImportedLevel& imported);

// Fits `imported.water` to the level's ground, in place of any volumes of water that it has.
// Throws ImportError if that takes more than a server allows.
void fit_water(ImportedLevel& imported);

// Whether fit_water() gave it, and so may not when there is more ground.
bool is_about_the_fit(const std::string& warning);

}  // namespace wary::importer
