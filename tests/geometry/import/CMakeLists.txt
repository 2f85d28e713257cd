add_library(wary_import_samples samples.cpp)
target_link_libraries(wary_import_samples PRIVATE wary_import)

wary_test(import_test doom_test.cpp formats_test.cpp freedoom_test.cpp isolation_test.cpp
          naming_test.cpp scratch.cpp ../../fuzz/replay_test.cpp
          LINKS wary_import wary_import_samples wary_fuzz_targets wary_trace)
