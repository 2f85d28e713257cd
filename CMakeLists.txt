cmake_minimum_required(VERSION 3.25)
project(wary VERSION 0.1.0 LANGUAGES C CXX)

option(WARY_TESTS "Build the tests and benchmarks" ON)
option(WARY_WERROR "Treat compiler warnings as errors" OFF)
set(WARY_SANITIZE "" CACHE STRING "address (with undefined behaviour), thread, or nothing")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let checkouts in different folders share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Fused multiply-adds would make an answer depend on what the compiler inlined.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno $<$<BOOL:${WARY_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})
if(WARY_SANITIZE)
  include(tests/sanitize/flags.cmake)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)

# Each folder may use only those before it; docs/architecture.md has the rules.
add_subdirectory(geometry)
add_subdirectory(jobs)
add_subdirectory(api)
add_subdirectory(service)
add_subdirectory(deploy)

if(WARY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
