"""What is drawn on the pitch: the pieces, the guides and the effects."""
