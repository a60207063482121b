"""The home screen, and the ways from it into a hall: hosting, joining and following a link."""
