lifecast_layer(sync USES lifecast_grid)
