find_package(spdlog REQUIRED)

lifecast_layer(runtime USES lifecast_core Boost::headers spdlog::spdlog)
