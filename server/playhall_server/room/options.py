"""Who may choose which of a room's options, and which clients can play them."""

from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame, Data, Occasion
from playhall.i18n import gettext
from playhall.protocol.framing import pack
from playhall.variants import dump_options, feature, variants_on
from playhall_server.effects.outbox import Client
from playhall_server.room.model import ReadOnlyRoom

MOST_BYTES_AS_SENT = 1024


def without_padding(game: AnyGame, chosen: Data, occasion: Occasion = "friendly") -> Data:
    """Return valid options in the form in which they are stored.

    That is as they were sent, unless they are large. A game may accept a value with any number of
    spaces around it, so large ones are replaced with what the game has read from them.
    """
    if len(pack(chosen)) <= MOST_BYTES_AS_SENT:
        return chosen
    parsed: Data = game.parse_options(chosen, occasion).model_dump(mode="json", include=set(chosen))
    return parsed


def require_playable_by(room: ReadOnlyRoom, client: Client) -> None:
    """Raise `Refused` if the room has a variant that this client does not know."""
    if room.state.quick and room.phase == "waiting":
        return  # `quick_options` will suit whoever sits down.
    if title := _unknown_variant(
        room.game, _in_full(room, room.game, room.settings.options), client
    ):
        raise Refused(
            ErrorCode.UPDATE_NEEDED,
            gettext(
                "This room plays {game} with the option “{option}”, which your Playhall does not "
                "have. Update it to play. You can watch.",
                game=room.game.title,
                option=title,
            ),
        )


def require_playable(room: ReadOnlyRoom, game: AnyGame, chosen: Data) -> None:
    """Raise `Refused` unless these options are valid, and everyone who is seated can play them."""
    options = _in_full(room, game, chosen)
    added = set(variants_on(game, options))
    if game is room.game:
        added -= set(variants_on(game, _in_full(room, game, room.settings.options)))
    for seat in room.seating:
        if not (added and seat.player):
            continue
        if not seat.connection:
            why = gettext(
                "That option must wait until {name} is back, or has left the seat.", name=seat.name
            )
            raise Refused(ErrorCode.UPDATE_NEEDED, why)
        if title := _unknown_variant(game, options, seat.connection):
            why = gettext(
                "{name} must update Playhall to play with the option “{option}”.",
                name=seat.name,
                option=title,
            )
            raise Refused(ErrorCode.UPDATE_NEEDED, why)


def quick_options(room: ReadOnlyRoom) -> Data:
    """Return the options of a quick room, with only the variants that everyone seated knows."""
    game, clients = room.game, room.seating.connections()
    return room.settings.options | {
        variant: all(feature(game, variant) in client.features for client in clients)
        for variant in variants_on(game, game.presets.get("quick", {}))
    }


def own_seat_options(room: ReadOnlyRoom, client: Client) -> dict[str, int]:
    """Return the game's `seat_options` that belong to this client, each with its seat."""
    held = room.seating.held_by(client)
    return {name: seat for seat, name in enumerate(room.game.seat_options) if seat in held}


def with_seat_option(room: ReadOnlyRoom, seat: int, value: object) -> Data:
    """Return the room's options with this choice for a seat.

    No two seats have the same. A bot or an open seat swaps with the chooser, but a player keeps
    theirs, and `Refused` is raised.
    """
    names, before = room.game.seat_options, _in_full(room, room.game, room.settings.options)
    chosen = {name: before[name] for name in names} | {names[seat]: value}
    for other, name in zip(room.seating, names, strict=False):
        if name != names[seat] and before[name] == value:
            if other.player not in (None, room.seating[seat].player):
                raise Refused(
                    ErrorCode.BAD_OPTION,
                    gettext("{name} has already chosen that.", name=other.name),
                )
            chosen[name] = before[names[seat]]
    room.match_options(room.settings.options | chosen)  # This refuses a value that is not valid.
    return room.settings.options | chosen


def _in_full(room: ReadOnlyRoom, game: AnyGame, chosen: Data) -> Data:
    return dump_options(game, game.parse_options(chosen, room.occasion))


def _unknown_variant(game: AnyGame, options: Data, client: Client) -> str | None:
    """Return the title of a variant that is on, and that the client does not know."""
    for variant in variants_on(game, options):
        if feature(game, variant) not in client.features:
            return gettext(game.options_type.model_fields[variant].title or variant)
    return None
