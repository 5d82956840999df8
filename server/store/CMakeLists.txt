find_package(SQLiteCpp REQUIRED)
find_package(spdlog REQUIRED)

# It needs only the headers of the runtime.
lifecast_layer(store USES lifecast_base SQLiteCpp spdlog::spdlog)
