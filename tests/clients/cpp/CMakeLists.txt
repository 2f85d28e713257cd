find_package(absl REQUIRED)

add_library(wary_client_rig relay.cpp server.cpp skirmish.cpp)
target_link_libraries(wary_client_rig PUBLIC Wary::client Threads::Threads)
target_compile_definitions(wary_client_rig PRIVATE WARY_PROGRAM="$<TARGET_FILE:wary>")

wary_test(cpp_client_test backlog_test.cpp client_test.cpp
          LINKS wary_client_rig wary_messages absl::flat_hash_map)
add_dependencies(cpp_client_test wary)

add_executable(wary_drill_restarts restarts.cpp)
target_link_libraries(wary_drill_restarts PRIVATE wary_client_rig)
add_dependencies(wary_drill_restarts wary)

add_executable(conformance_cpp conformance.cpp)
target_link_libraries(conformance_cpp PRIVATE Wary::client)
target_compile_options(conformance_cpp PRIVATE $<$<CONFIG:Release>:-O0>)  # It is slow to compile.

# Compiled here so that it is linted; the next test builds it as a user would.
add_library(wary_client_example OBJECT ${PROJECT_SOURCE_DIR}/api/clients/cpp/example/hunt.cpp)
target_link_libraries(wary_client_example PRIVATE Wary::client)

if(NOT WARY_SANITIZE)
  add_test(NAME CppClient.InstallsAndIsFoundByCMake
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
                   ${CMAKE_CXX_COMPILER})
endif()
