find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)

add_library(wary_import_samples fbx_sketch.cpp samples.cpp)
target_link_libraries(wary_import_samples PRIVATE wary_import ZLIB::ZLIB)

wary_test(import_test doom_links_test.cpp doom_test.cpp fbx_test.cpp formats_test.cpp
          freedoom_test.cpp gltf_test.cpp heightmap_test.cpp isolation_test.cpp naming_test.cpp
          scratch.cpp volumes_test.cpp ../../fuzz/replay_test.cpp
          LINKS wary_import wary_import_samples wary_fuzz_targets wary_ground
                meshoptimizer::meshoptimizer ZLIB::ZLIB)
