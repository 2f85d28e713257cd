find_package(assimp REQUIRED)
find_package(fmt REQUIRED)

# Level files into triangles. Nothing else links a file format's library.
add_library(wary_import
  assemble.cpp child_process.cpp export_obj.cpp fbx.cpp import.cpp input.cpp isolated.cpp roles.cpp
  text.cpp
  doom/extrude.cpp doom/floor_plan.cpp doom/specials.cpp doom/triangulation.cpp doom/udmf.cpp
  doom/wad.cpp)
target_link_libraries(wary_import PUBLIC wary_geometry fmt::fmt PRIVATE assimp::assimp)
