find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# What every command is built from.
add_library(wary_command command.cpp console.cpp)
target_link_libraries(wary_command PUBLIC fmt::fmt PRIVATE CLI11::CLI11)
set_source_files_properties(command.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)

add_executable(wary main.cpp)
target_link_libraries(wary PRIVATE wary_command)
set_target_properties(wary PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
