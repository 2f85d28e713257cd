add_subdirectory(cpp)

# Debian's own Python, which sees Debian's packages.
find_program(WARY_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME Clients.GeneratedFilesAreCurrent
         COMMAND ${WARY_PYTHON} -B ${PROJECT_SOURCE_DIR}/api/clients/generate.py --check)
