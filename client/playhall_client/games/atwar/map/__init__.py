"""The 3D map, with its labels and its animations."""
