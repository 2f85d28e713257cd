wary_test(cli_test cli_level_test.cpp cli_play_test.cpp cli_program.cpp LINKS wary_client)
target_compile_definitions(cli_test PRIVATE WARY_PROGRAM="$<TARGET_FILE:wary>")
add_dependencies(cli_test wary)
