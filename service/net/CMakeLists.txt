find_package(Protobuf REQUIRED)

# Listening, and who may call. It needs no gRPC.
add_library(wary_net acceptor.cpp access.cpp listener.cpp secrets.cpp tls.cpp token.cpp)
target_link_libraries(wary_net PUBLIC wary_base PRIVATE wary_import absl::strings OpenSSL::SSL)

add_custom_command(
  OUTPUT health.pb.cc health.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. health.proto
  DEPENDS health.proto)

# What a command needs to reach a server.
add_library(wary_dial health.pb.cc dial.cpp)
target_include_directories(wary_dial SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wary_dial PRIVATE wary_net PkgConfig::grpc protobuf::libprotobuf)
target_compile_options(wary_dial PRIVATE $<$<CONFIG:Release>:-O1>)  # Glue, and slow to compile.
