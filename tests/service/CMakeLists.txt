wary_test(base_test base/log_test.cpp base/text_test.cpp LINKS wary_base)
wary_test(games_test observe/floor_test.cpp tools/load_test.cpp tools/standard_mix_test.cpp
          LINKS wary_import wary_load)
wary_test(plain_mode_test plain_mode_test.cpp LINKS wary_games wary_import wary_wire)
wary_test(picture_test tools/picture_test.cpp LINKS wary_picture)
wary_test(commands_test tools/level_checks_test.cpp LINKS wary_commands)
add_subdirectory(host)
add_subdirectory(http)
add_subdirectory(observe)
