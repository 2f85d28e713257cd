wary_test(sim_test sim/floor_test.cpp sim/load_test.cpp sim/standard_mix_test.cpp
          LINKS wary_import wary_load)
wary_test(plain_mode_test plain_mode_test.cpp LINKS wary_games wary_import wary_wire)
wary_test(picture_test picture/picture_test.cpp LINKS wary_picture)
wary_test(commands_test cli/level_checks_test.cpp LINKS wary_commands)
add_subdirectory(server)
add_subdirectory(http)
add_subdirectory(recording)
