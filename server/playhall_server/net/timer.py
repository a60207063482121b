"""A sleep that another task can shorten or end."""

import trio


class Timer:
    """One task at a time may call `sleep_until`. While none does, the other methods do nothing."""

    def __init__(self) -> None:
        self._scope = trio.CancelScope()
        self._woken = trio.Event()

    async def sleep_until(self, due: float) -> None:
        if due <= trio.current_time():  # This takes much less time than a scope that expires.
            await trio.lowlevel.checkpoint()
            return
        self._woken = trio.Event()
        with trio.CancelScope(deadline=due) as self._scope:
            await self._woken.wait()

    def bring_forward(self, due: float) -> None:
        """End the sleep at this time, if it would otherwise last longer."""
        if due < self._scope.deadline:
            self._scope.deadline = due

    def wake(self) -> None:
        self._woken.set()
