find_package(glm REQUIRED)

# Plain data: vectors, frames, meshes.
add_library(wary_geometry frame.cpp mesh.cpp)
target_link_libraries(wary_geometry PUBLIC glm::glm)
add_subdirectory(import)
