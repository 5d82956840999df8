lifecast_layer(engine USES lifecast_grid Threads::Threads)
