add_subdirectory(floor)
add_subdirectory(metrics)
add_subdirectory(recording)
add_subdirectory(inspector)
