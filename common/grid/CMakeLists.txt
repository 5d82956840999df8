find_package(ZLIB REQUIRED)

lifecast_layer(grid USES lifecast_base Boost::headers ZLIB::ZLIB)
