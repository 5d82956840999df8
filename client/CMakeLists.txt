find_package(OpenSSL REQUIRED)

lifecast_sources(sources cli command connection system terminal text viewer)
add_library(lifecast_client STATIC ${sources})
target_link_libraries(lifecast_client PUBLIC lifecast_protocol lifecast_sync PRIVATE Boost::headers OpenSSL::SSL)
target_precompile_headers(lifecast_client REUSE_FROM lifecast_base)

# The one file with Beast in it takes as long as many others, so it is built beside them.
set_source_files_properties(connection/connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(lifecast main.cpp)
target_link_libraries(lifecast PRIVATE lifecast_client)
