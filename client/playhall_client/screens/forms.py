"""What several forms share: reading a name or a password, and listing a hall's games."""

from playhall.errors import Invalid
from playhall.i18n import ngettext
from playhall.protocol.limits import MAX_PASSWORD
from playhall.text import clean_name
from playhall_client.look import looks
from playhall_client.screens.context import AppContext
from playhall_client.session.session import Session
from playhall_client.ui.widgets.fields import TextField


def shared_games(session: Session) -> dict[str, str]:
    """Return the titles, by key, of the games that both the server and this client have."""
    return {game.key: game.title for game in session.welcome.games if game.key in looks()}


def save_name(context: AppContext, field: TextField) -> None:
    if (name := clean_name(field.text)) != context.name:
        context.name = name
        context.remember(name=name)


def password_in(field: TextField) -> str | None:
    if len(field.text) > MAX_PASSWORD:
        message = ngettext(
            "A password has at most {count} character.",
            "A password has at most {count} characters.",
            MAX_PASSWORD,
        )
        raise Invalid("bad_password", message)
    return field.text or None
