wary_test(cli_test cli_level_test.cpp cli_play_test.cpp cli_program.cpp serve_test.cpp
          LINKS wary_client wary_test_http)
target_compile_definitions(cli_test PRIVATE WARY_PROGRAM="$<TARGET_FILE:wary>")
add_dependencies(cli_test wary)

wary_test(server_test server_calls_test.cpp server_http_test.cpp server_process_test.cpp
                      server_support.cpp server_ticks_test.cpp
          LINKS wary_server wary_api wary_client wary_import wary_sim wary_test_http
                wary_test_messages)
target_compile_definitions(server_test PRIVATE WARY_PROGRAM="$<TARGET_FILE:wary>")
add_dependencies(server_test wary)

if(WARY_SANITIZE STREQUAL thread)
  set_property(SOURCE cli_level_test.cpp serve_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS WARY_TSAN)
endif()
