find_package(GIF REQUIRED)
find_package(PNG REQUIRED)

lifecast_layer(analysis USES lifecast_engine GIF::GIF PNG::PNG)
