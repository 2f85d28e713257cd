find_package(Protobuf REQUIRED)
pkg_check_modules(grpc REQUIRED IMPORTED_TARGET GLOBAL grpc++)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

# Generated code lands in build/api/, and is included as "wary/v1/tick.pb.h".
set(out ${CMAKE_CURRENT_BINARY_DIR})
set(topics blackboard debug level orders profile queries tick world)
list(TRANSFORM topics REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/wary/v1/\\0.proto"
     OUTPUT_VARIABLE topic_protos)
list(TRANSFORM topics REPLACE ".+" "${out}/wary/v1/\\0.pb.cc" OUTPUT_VARIABLE message_sources)
list(TRANSFORM topics REPLACE ".+" "${out}/wary/v1/\\0.pb.h" OUTPUT_VARIABLE message_headers)
set(service_proto ${CMAKE_CURRENT_SOURCE_DIR}/wary/v1/service.proto)
set(service_files ${out}/wary/v1/service.pb.cc ${out}/wary/v1/service.pb.h
                  ${out}/wary/v1/service.grpc.pb.cc ${out}/wary/v1/service.grpc.pb.h)

add_custom_command(
  OUTPUT ${message_sources} ${message_headers}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${out} ${topic_protos}
  DEPENDS ${topic_protos}
  COMMENT "Generating the API's messages")
add_custom_command(
  OUTPUT ${service_files}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${out} --grpc_out=${out}
          --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${service_proto}
  DEPENDS ${service_proto} ${topic_protos}
  COMMENT "Generating the API's services")

# The messages alone, for code that needs no gRPC.
add_library(wary_messages ${message_sources} ${message_headers})
target_include_directories(wary_messages SYSTEM PUBLIC ${out})
target_link_libraries(wary_messages PUBLIC protobuf::libprotobuf)
set_target_properties(wary_messages PROPERTIES POSITION_INDEPENDENT_CODE ON)  # For games' plugins.

# The messages, stubs and service bases: "wary/v1/service.grpc.pb.h".
add_library(wary_api ${service_files})
target_link_libraries(wary_api PUBLIC wary_messages PkgConfig::grpc)
target_compile_options(wary_api PRIVATE $<$<CONFIG:Release>:-O1>)  # Only glue, and slow to compile.
# No code names the services' descriptor, so the linker would drop it; reflection looks it up.
target_link_options(wary_api INTERFACE LINKER:--undefined=descriptor_table_wary_2fv1_2fservice_2eproto)

# The server's settings and their readers, from the notes in the protos: "generated/settings.h".
# A file whose text is the same is left alone, so nothing is compiled again for it.
find_program(WARY_PYTHON python3 HINTS /usr/bin REQUIRED)  # Debian's own sees Debian's packages.
file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
set(server_files bounds.h readers.cpp readers.h settings.h)
list(TRANSFORM server_files PREPEND ${out}/server/generated/)
add_custom_command(
  OUTPUT ${server_files}
  COMMAND ${WARY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py --server ${out}/server
          --protoc $<TARGET_FILE:protobuf::protoc>
  DEPENDS generate.py ${generator} ${service_proto} ${topic_protos}
  COMMENT "Generating the server's settings")
add_library(wary_settings INTERFACE ${server_files})
target_include_directories(wary_settings INTERFACE ${out}/server)

add_subdirectory(clients/cpp)
