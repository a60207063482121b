"""The colour of each fighter, in the order in which they stand in the arena."""

from playhall_client.look import Colour

COLOURS = {
    "Goku": Colour.hex("#ffb020"),
    "Vegeta": Colour.hex("#6672ff"),
    "Naruto": Colour.hex("#ff7a1c"),
    "Sasuke": Colour.hex("#b06bff"),
    "Madara": Colour.hex("#ff3b47"),
}
