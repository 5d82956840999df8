add_subdirectory(base)
add_subdirectory(grid)
add_subdirectory(sync)
add_subdirectory(protocol)
