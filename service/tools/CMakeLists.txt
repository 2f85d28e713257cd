add_subdirectory(client)
add_subdirectory(games)
add_subdirectory(picture)
add_subdirectory(cli)
