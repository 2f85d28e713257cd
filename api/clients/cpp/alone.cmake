# What the rest of Wary would have provided: the dependencies, and the API's messages.
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(grpc REQUIRED IMPORTED_TARGET GLOBAL grpc++)

get_filename_component(api ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
file(GLOB protos ${api}/wary/v1/*.proto)
set(generated ${protos})
list(TRANSFORM generated REPLACE ".*/(.+)\\.proto" "${CMAKE_CURRENT_BINARY_DIR}/wary/v1/\\1.pb.cc")
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${api} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${protos}
  DEPENDS ${protos}
  COMMENT "Generating Wary's messages")

add_library(wary_messages OBJECT ${generated})
target_include_directories(wary_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wary_messages PUBLIC protobuf::libprotobuf)
set_target_properties(wary_messages PROPERTIES POSITION_INDEPENDENT_CODE ON)
