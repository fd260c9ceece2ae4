"""Where nodes are drawn: one multilevel force engine and the layouts made with it."""
