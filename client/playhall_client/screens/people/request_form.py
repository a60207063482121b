"""The base class of forms that the server may refuse."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from playhall.errors import PlayhallError
from playhall.remote import Hall
from playhall_client.session.session import Session
from playhall_client.ui.widgets.form import Form

T = TypeVar("T")


class RequestForm(Form):
    """A form that stays open until the server has answered, and shows a refusal by its fields."""

    def __init__(self, session: Session, title: str, action: str) -> None:
        super().__init__(title, action)
        self.session = session
        self._sent = False

    def send(self, intent: Callable[[Hall], Awaitable[T]], then: Callable[[T], None]) -> None:
        """Run the intent unless it is running. On success, close the form and call `then`."""

        def succeeded(answer: T) -> None:
            self.close()
            then(answer)

        def refused(error: PlayhallError) -> None:
            self._sent, self.fault = False, error.translatable

        if not self._sent:
            self._sent = True
            self.session.fetch(intent, succeeded, refused)
