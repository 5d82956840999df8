lifecast_layer(catalog USES lifecast_engine)
