"""Serves `/metrics` for Prometheus, and `/healthz`.

Both are answered by the server's own loop, so an answer shows that the loop is running.
"""

from collections.abc import Iterator
from http import HTTPStatus
from itertools import accumulate

import trio
from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from playhall_server.effects.counters import BOUNDS, Timings
from playhall_server.runtime.logs import QueuedLog
from playhall_server.runtime.server import Server

LONGEST_REQUEST = 8192
_TEXT = "text/plain; version=0.0.4; charset=utf-8"


class Metrics(Collector):
    def __init__(self, server: Server, queued_log: QueuedLog) -> None:
        self._server, self._hall, self._log = server, server.hall, queued_log
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def collect(self) -> Iterator[Metric]:
        hall, counters = self._hall, self._hall.counters
        connections = len(self._server.connections)
        yield GaugeMetricFamily("playhall_connections", "Open connections.", connections)
        rooms = GaugeMetricFamily("playhall_rooms", "Rooms, in memory or not.", labels=["state"])
        rooms.add_metric(["awake"], len(hall.rooms))
        rooms.add_metric(["resting"], len(hall.unloaded_rooms))
        yield rooms
        yield CounterMetricFamily("playhall_steps", "Steps played.", counters.steps)
        yield _histogram("playhall_tick_lateness", "How late ticks ran.", counters.tick_lateness)
        yield _histogram("playhall_commit", "How long writes to the store took.", counters.commits)
        refusals = CounterMetricFamily("playhall_refusals", "Refusals sent.", labels=["code"])
        for code, count in counters.refusals.items():
            refusals.add_metric([code], count)
        yield refusals
        yield CounterMetricFamily("playhall_errors", "Bugs caught and logged.", counters.errors)
        yield CounterMetricFamily("playhall_bot_faults", "Bots that failed.", counters.bot_faults)
        yield CounterMetricFamily("playhall_dropped_log_lines", "Never written.", self._log.dropped)
        working = hall.writes.failure is None
        yield GaugeMetricFamily("playhall_store_working", "1 unless writes fail.", working)
        damaged = counters.store_damage is not None
        yield GaugeMetricFamily("playhall_store_damaged", "1 once damage is found.", damaged)
        size, free = counters.store_size
        yield GaugeMetricFamily("playhall_store_bytes", "The store's size on disk.", size)
        if free is not None:
            yield GaugeMetricFamily("playhall_disk_free_bytes", "Room on the store's disk.", free)
        yield CounterMetricFamily("playhall_pruned_matches", "Matches deleted.", counters.pruned)
        cached = self._server.store_reader.replays.size
        yield GaugeMetricFamily("playhall_replay_cache_bytes", "Replays held in memory.", cached)

    async def serve(self, stream: trio.SocketStream) -> None:
        head = b""
        while not head.replace(b"\r", b"").count(b"\n\n") and len(head) < LONGEST_REQUEST:
            if not (data := await stream.receive_some(LONGEST_REQUEST)):
                return
            head += data
        method, target, *_ = [*head.split(maxsplit=2), b"", b""]
        status, body = self._answer(method, target.partition(b"?")[0])
        await stream.send_all(
            f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: {_TEXT}\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n".encode()
            + (b"" if method == b"HEAD" else body)
        )

    def _answer(self, method: bytes, path: bytes) -> tuple[HTTPStatus, bytes]:
        if method not in (b"GET", b"HEAD"):
            return HTTPStatus.METHOD_NOT_ALLOWED, b"Use GET.\n"
        if path == b"/metrics":
            return HTTPStatus.OK, generate_latest(self._registry)
        if path != b"/healthz":
            return HTTPStatus.NOT_FOUND, b"There is /metrics, and /healthz.\n"
        if failure := self._hall.writes.failure:
            return HTTPStatus.SERVICE_UNAVAILABLE, f"{failure}\n".encode()
        if self._hall.cluster.draining:
            return HTTPStatus.SERVICE_UNAVAILABLE, b"drained\n"
        return HTTPStatus.OK, b"ok\n"


def _histogram(name: str, about: str, timings: Timings) -> Metric:
    buckets = list(zip(map(floatToGoString, BOUNDS), accumulate(timings.counts), strict=True))
    return HistogramMetricFamily(f"{name}_seconds", about, buckets, timings.total)
