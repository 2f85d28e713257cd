wary_test(geometry_test frame_test.cpp LINKS wary_geometry)
