add_test(NAME Api.Generator COMMAND ${WARY_PYTHON} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Api.Generator PROPERTIES TIMEOUT 600 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
add_test(NAME Api.GeneratedFilesAreCurrent
         COMMAND ${WARY_PYTHON} -B ${PROJECT_SOURCE_DIR}/api/generate.py --check)
