"""Teaching from the front of a room: the full screen, and the clicker."""
