"""The 3D models of a match, and their shaders."""
