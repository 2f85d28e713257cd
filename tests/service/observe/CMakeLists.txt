wary_test(recording_test recording_test.cpp LINKS wary_recording wary_test_messages)
target_compile_definitions(recording_test PRIVATE
  WARY_PROGRAM="$<TARGET_FILE:wary>" WARY_VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/version1.waryrec")
add_dependencies(recording_test wary)
