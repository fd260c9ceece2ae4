"""Communities of a wanted number or size, made from what any method has found."""
