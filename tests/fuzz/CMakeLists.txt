option(WARY_FUZZ "Build the libFuzzer programs, with ASan and UBSan (needs Clang)" OFF)

add_library(wary_fuzz_targets targets.cpp)
target_link_libraries(wary_fuzz_targets PUBLIC wary_import wary_import_samples)

if(WARY_FUZZ)
  set(checks -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(wary_import PUBLIC ${checks} -fsanitize=fuzzer-no-link -O1 -g1
                                            -D_GLIBCXX_ASSERTIONS)
  target_link_options(wary_import INTERFACE ${checks})
  add_custom_target(fuzzers)
  foreach(name IN ITEMS fbx gltf obj ply stl udmf wad)
    add_executable(fuzz_${name} libfuzzer_entry.cpp)
    target_compile_definitions(fuzz_${name} PRIVATE WARY_FUZZ_TARGET="${name}")
    target_link_libraries(fuzz_${name} PRIVATE wary_fuzz_targets -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
else()
  # Compiled so that it is linted and stays current.
  add_library(wary_fuzz_entry OBJECT libfuzzer_entry.cpp)
  target_compile_definitions(wary_fuzz_entry PRIVATE WARY_FUZZ_TARGET="obj")
endif()

# The structured fuzzer of uploads, ticks and queries. It is seeded and needs no libFuzzer, so it
# runs in any tree, with or without sanitizers.
add_library(wary_fuzz_cases calls.cpp forger.cpp promises.cpp)
target_link_libraries(wary_fuzz_cases PRIVATE wary_recording)
target_compile_options(wary_fuzz_cases PRIVATE $<$<CONFIG:Release>:-O1>)
add_executable(wary_fuzz_calls calls_main.cpp)
target_link_libraries(wary_fuzz_calls PRIVATE wary_fuzz_cases)
wary_test(fuzz_test calls_test.cpp LINKS wary_fuzz_cases)
