add_library(wary_test_support real_levels.cpp level_builder.cpp terrains.cpp)
target_link_libraries(wary_test_support PUBLIC wary_oracle)
set_source_files_properties(real_levels.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
