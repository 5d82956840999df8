find_package(CLI11 REQUIRED)

lifecast_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_executable(lifecast-server ${sources})
target_link_libraries(lifecast-server PRIVATE lifecast_net lifecast_store lifecast_cluster CLI11::CLI11)
target_precompile_headers(lifecast-server REUSE_FROM lifecast_base)
