"""The texts that the rules keep as data, listed for the catalogues."""

from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.sentences import Speech, whole_sentences
from playhall_client.games.multiverse.recognition import stock_texts


def texts() -> list[str]:
    """Return all that a world's texts are made of, and the characters' personalities."""
    personalities = [role.personality for role in roles().values()]
    return [*(each.value for each in Speech), *whole_sentences(), *personalities, *stock_texts()]
