# Long runs against a real `wary serve`. They print figures beside targets, and are not tests.
add_executable(wary_drills churn.cpp drill.cpp memory.cpp overload.cpp ../e2e/server_support.cpp)
target_link_libraries(wary_drills PRIVATE wary_api wary_client wary_server wary_test_messages)
target_compile_definitions(wary_drills PRIVATE WARY_PROGRAM="$<TARGET_FILE:wary>")
target_compile_options(wary_drills PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(wary_drills wary)
