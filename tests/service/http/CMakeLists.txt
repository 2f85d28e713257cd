find_package(ZLIB REQUIRED)

add_library(wary_test_http raw_http.cpp)

wary_test(http_test front_end_test.cpp json_test.cpp LINKS wary_http wary_test_http ZLIB::ZLIB)
if(WARY_SANITIZE)
  target_compile_definitions(http_test PRIVATE WARY_SANITIZED)
endif()

add_executable(json_bench json_bench.cpp)
target_link_libraries(json_bench PRIVATE wary_http)
