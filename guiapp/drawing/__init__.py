"""One scene, painted alike on screen and in exported figures."""
