"""A sleep that can be cut short. It raises nothing to end, which `trio.sleep` does at some cost."""

import math

import trio
from trio.lowlevel import Abort, Task


class Timer:
    """For one task at a time."""

    def __init__(self) -> None:
        self._due = math.inf
        self._scope: trio.CancelScope | None = None
        self._sleeper: Task | None = None

    async def sleep_until(self, due: float) -> None:
        self._due, self._sleeper = due, trio.lowlevel.current_task()
        with trio.CancelScope(deadline=due) as self._scope:
            await trio.lowlevel.wait_task_rescheduled(self._abort)
        await trio.lowlevel.checkpoint_if_cancelled()

    def bring_forward(self, due: float) -> None:
        """It does nothing while nobody is asleep."""
        if due < self._due and self._sleeper and self._scope:
            self._due = self._scope.deadline = due

    def wake(self) -> None:
        if sleeper := self._sleeper:
            self._sleeper = None
            trio.lowlevel.reschedule(sleeper)

    def _abort(self, _: object) -> Abort:
        self.wake()
        return Abort.FAILED
