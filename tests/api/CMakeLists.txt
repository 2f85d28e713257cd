add_test(NAME Api.Generator
         COMMAND ${WARY_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Api.GeneratedFilesAreCurrent
         COMMAND ${WARY_PYTHON} -B ${PROJECT_SOURCE_DIR}/api/generate.py --check)
