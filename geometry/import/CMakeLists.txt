find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qhull REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

# Level files into triangles and terrains. Nothing else links a file format's library.
add_library(wary_import
  assemble.cpp child_process.cpp export_obj.cpp format.cpp heightmap.cpp hull.cpp import.cpp
  input.cpp isolated.cpp join.cpp last_corner.cpp model.cpp obj.cpp ply.cpp polygon.cpp roles.cpp
  skin.cpp stl.cpp text.cpp
  doom/extrude.cpp doom/floor_plan.cpp doom/footprints.cpp doom/links.cpp doom/specials.cpp
  doom/udmf.cpp doom/wad.cpp
  fbx/objects.cpp fbx/pose.cpp fbx/records.cpp fbx/scene.cpp fbx/surfaces.cpp
  gltf/compression.cpp gltf/document.cpp gltf/scene.cpp
  volumes/basins.cpp volumes/fit.cpp volumes/pieces.cpp volumes/pools.cpp volumes/soundings.cpp)
target_link_libraries(wary_import
  PUBLIC wary_geometry fmt::fmt
  PRIVATE absl::flat_hash_map absl::strings ICU::i18n ICU::uc meshoptimizer::meshoptimizer
          nlohmann_json::nlohmann_json PkgConfig::draco PkgConfig::stb Qhull::qhull_r ZLIB::ZLIB)
