find_package(absl REQUIRED)
find_package(assimp REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)

# Level files into triangles. Nothing else links a file format's library.
add_library(wary_import
  assemble.cpp child_process.cpp export_obj.cpp fbx.cpp format.cpp hull.cpp import.cpp input.cpp
  isolated.cpp obj.cpp ply.cpp polygon.cpp roles.cpp stl.cpp text.cpp
  doom/extrude.cpp doom/floor_plan.cpp doom/specials.cpp doom/triangulation.cpp doom/udmf.cpp
  doom/wad.cpp
  gltf/document.cpp gltf/draco.cpp gltf/scene.cpp)
target_link_libraries(wary_import
  PUBLIC wary_geometry fmt::fmt
  PRIVATE absl::flat_hash_map absl::strings assimp::assimp nlohmann_json::nlohmann_json
          PkgConfig::draco)
