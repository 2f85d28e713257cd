# What `cmake --install` lays out, and the Debian packages made of it. The component `program` is
# here, and `client` in api/clients/cpp. The font and the inspector's files are inside the program.
install(TARGETS wary COMPONENT program)
# For a library outside the system's folders, such as conda's Embree.
set_target_properties(wary PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(FILES wary.service DESTINATION lib/systemd/system COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/api/wary DESTINATION ${CMAKE_INSTALL_DATADIR}/wary/proto
        COMPONENT program FILES_MATCHING PATTERN *.proto)

set(WARY_PACKAGER "Wary <wary@example.invalid>" CACHE STRING "The packages' Maintainer field")
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(debian/changelog.in changelog)
file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz
     PATHS ${CMAKE_CURRENT_BINARY_DIR}/changelog FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)

function(install_notices component package)
  set(where DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${package} COMPONENT ${component})
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright ${where})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz ${where})
  foreach(built_in IN LISTS ARGN)
    install(FILES /usr/share/doc/${built_in}/copyright RENAME copyright.${built_in} ${where} OPTIONAL)
  endforeach()
endfunction()
install_notices(program wary fonts-dejavu-core libjs-three libcli11-dev libglm-dev
                nlohmann-json3-dev)
install_notices(client libwary-dev)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ${WARY_PACKAGER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "perception, steering and flee planning for game servers")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_COMPONENTS_ALL program client)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME wary)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Wary runs beside a game server and answers, for thousands of NPCs at once,
who is near, who is seen or heard, where to run and how to get there.
This package holds the program and a systemd unit, which is not enabled.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm
    ${CMAKE_CURRENT_SOURCE_DIR}/debian/postrm)

set(CPACK_DEBIAN_CLIENT_PACKAGE_NAME libwary-dev)
set(CPACK_DEBIAN_CLIENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "libabsl-dev, libgrpc++-dev, libprotobuf-dev, pkgconf")
set(CPACK_DEBIAN_CLIENT_PACKAGE_SUGGESTS wary)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION
    "This package holds the C++ client of the Wary server: a static library,
its headers and its CMake package.")
include(CPack)
