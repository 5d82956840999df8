lifecast_layer(protocol USES lifecast_base)
