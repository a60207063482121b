"""Runs a function in one of trio's worker threads, with less work than `trio.to_thread`."""

from collections.abc import Callable
from typing import TypeVar

from trio import lowlevel

T = TypeVar("T")


async def run_in_thread(function: Callable[[], T]) -> T:
    """Return the function's result. The call cannot be cancelled, and no limiter applies to it."""
    task, token = lowlevel.current_task(), lowlevel.current_trio_token()
    lowlevel.start_thread_soon(
        function, lambda outcome: token.run_sync_soon(lowlevel.reschedule, task, outcome)
    )
    result: T = await lowlevel.wait_task_rescheduled(lambda _: lowlevel.Abort.FAILED)
    return result
