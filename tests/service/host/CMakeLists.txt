add_library(wary_test_messages messages.cpp)
target_link_libraries(wary_test_messages PUBLIC wary_wire_level wary_test_support)

wary_test(registry_test bad_values_test.cpp cache_test.cpp frames_test.cpp guards_test.cpp
                        levels_test.cpp links_test.cpp memory_test.cpp settings_test.cpp
                        shapes_test.cpp sharing_test.cpp tactics_test.cpp volumes_test.cpp
          LINKS wary_host wary_test_messages TBB::tbb)
