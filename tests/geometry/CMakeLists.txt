add_subdirectory(import)
wary_test(geometry_test frame_test.cpp LINKS wary_geometry)
wary_test(trace_test trace/scene_test.cpp walk/walk_test.cpp LINKS wary_walk)
