find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# The HTTP front end, and the API's messages as JSON.
add_library(wary_http
  acceptor.cpp api.cpp conversation.cpp errors.cpp front_end.cpp hosts.cpp json_reader.cpp
  json_scanner.cpp json_writer.cpp socket.cpp suggestion.cpp tls.cpp token.cpp)
target_link_libraries(wary_http
  PUBLIC wary_registry PRIVATE absl::strings OpenSSL::SSL PkgConfig::httplib)
set_source_files_properties(conversation.cpp PROPERTIES COMPILE_OPTIONS -O1)
