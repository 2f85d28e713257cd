foreach(name IN ITEMS Install Manifests Pool PoolTls)
  string(REGEX REPLACE "(.)([A-Z])" "\\1_\\2" file ${name})
  string(TOLOWER ${file} file)
  add_test(NAME Deploy.${name}
           COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                   ${CMAKE_CURRENT_SOURCE_DIR}/${file}_test.py)
  set_tests_properties(Deploy.${name} PROPERTIES
    TIMEOUT 300 ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})
endforeach()
