wary_test(perception_test stage.cpp sight_test.cpp stimuli_test.cpp teams_test.cpp
  LINKS wary_test_game)
