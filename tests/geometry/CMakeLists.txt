pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

wary_test(geometry_test box_tree_test.cpp frame_test.cpp trace/kernels_test.cpp
          trace/quick_paths_test.cpp trace/real_levels_test.cpp trace/scene_test.cpp
          trace/terrain_test.cpp walk/walk_test.cpp
          LINKS wary_import wary_walk PkgConfig::bullet PkgConfig::highway)
add_subdirectory(import)
