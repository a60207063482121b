"""What is drawn on the pitch: the pieces, the markers and the effects."""
