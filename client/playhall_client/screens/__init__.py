"""The screens and dialogs that are the same for every game."""
