find_package(OpenSSL REQUIRED)

lifecast_layer(core USES lifecast_analysis lifecast_catalog lifecast_sync lifecast_protocol OpenSSL::Crypto)
