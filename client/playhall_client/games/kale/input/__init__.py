"""Turns keys, the pointer and the on-screen buttons into actions."""
