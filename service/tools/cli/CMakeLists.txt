find_package(CLI11 REQUIRED)

# What every command is built from.
add_library(wary_command command.cpp console.cpp interrupt.cpp json.cpp level_file.cpp
                         output_file.cpp)
target_link_libraries(wary_command PUBLIC wary_import fmt::fmt PRIVATE CLI11::CLI11)
set_source_files_properties(command.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)

set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_library(wary_commands
  arena.cpp demo.cpp environment.cpp health.cpp level_calls.cpp level_checks.cpp level_info.cpp
  level_outputs.cpp load.cpp load_plot.cpp load_report.cpp load_run.cpp replay.cpp serve.cpp
  stage.cpp)
target_link_libraries(wary_commands
  PUBLIC wary_arena wary_command wary_client wary_games wary_inspector wary_load wary_picture
         wary_recording wary_server)

add_executable(wary main.cpp)
target_link_libraries(wary PRIVATE wary_commands)
set_target_properties(wary PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
