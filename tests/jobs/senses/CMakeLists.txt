wary_test(senses_test
  stage.cpp changes_test.cpp crowding_test.cpp model_test.cpp sight_test.cpp sound_test.cpp
  stimuli_test.cpp teams_test.cpp ../world/contact_pool_test.cpp ../world/neighbourhood_test.cpp
  ../tick/budget_test.cpp ../tick/rejections_test.cpp ../world/point_tree_test.cpp
  LINKS wary_test_game)
