# The C++ client, Wary::client. It builds as part of Wary, or alone with a game's own toolchain:
# from `cmake -S api/clients/cpp`, or from add_subdirectory().
if(NOT TARGET wary_messages)
  cmake_minimum_required(VERSION 3.25)
  project(wary_cpp_client VERSION 0.1.0 LANGUAGES CXX)
  include(alone.cmake)
endif()
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(absl REQUIRED)

set(sources
  src/backlog.cpp src/batch.cpp src/batch_out.cpp src/client.cpp src/client_queries.cpp
  src/conversions.cpp src/from_wire.cpp src/mailbox.cpp src/mirror.cpp src/pieces.cpp src/query_queue.cpp
  src/reconciler.cpp src/session.cpp src/session_ticks.cpp src/session_world.cpp src/standing.cpp
  src/text.cpp src/transport.cpp)
# The messages' objects go into the same archive, so that a game links one file of ours.
add_library(wary_cpp_client STATIC ${sources} $<TARGET_OBJECTS:wary_messages>)
add_library(Wary::client ALIAS wary_cpp_client)
add_dependencies(wary_cpp_client wary_messages)
set_target_properties(wary_cpp_client PROPERTIES
  OUTPUT_NAME wary_client EXPORT_NAME client POSITION_INDEPENDENT_CODE ON)
target_compile_features(wary_cpp_client PRIVATE cxx_std_20 INTERFACE cxx_std_17)
target_include_directories(wary_cpp_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(wary_cpp_client SYSTEM PRIVATE
  $<TARGET_PROPERTY:wary_messages,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(wary_cpp_client
  PRIVATE absl::flat_hash_map PkgConfig::grpc protobuf::libprotobuf Threads::Threads)

# Most of each file's time would go to protobuf's headers, so they are compiled in three groups. The
# second target is never built: it gives editors and the linter a command for each file.
set_target_properties(wary_cpp_client PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
add_library(wary_cpp_client_files OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(wary_cpp_client_files PRIVATE wary_cpp_client wary_messages)
target_include_directories(wary_cpp_client_files PRIVATE src)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Wary)
write_basic_package_version_file(WaryConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS wary_cpp_client EXPORT WaryTargets COMPONENT client)
install(DIRECTORY include/wary TYPE INCLUDE COMPONENT client)
install(EXPORT WaryTargets NAMESPACE Wary:: DESTINATION ${package} COMPONENT client)
install(FILES WaryConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/WaryConfigVersion.cmake
        DESTINATION ${package} COMPONENT client)
