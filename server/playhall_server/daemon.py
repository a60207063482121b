"""The process of `playhall serve`: a hall on the network, its admin port and its metrics."""

import logging
import os
import signal
import threading
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import trio

from playhall.errors import ungrouped
from playhall.protocol.address import Address
from playhall.protocol.parsing import parse_request
from playhall.text import clean_name
from playhall.version import __version__
from playhall_server.admin.commands import AdminCommands
from playhall_server.admin.local_client import published
from playhall_server.config.settings import Settings
from playhall_server.config.sources import stray_variables
from playhall_server.hall.hall import Hall
from playhall_server.hosting import RunningServer, host
from playhall_server.net.listener import bound_node, listen
from playhall_server.runtime.aux_port import serve_requests
from playhall_server.runtime.logs import QueuedLog, start_logging
from playhall_server.runtime.process import prepare_process, run_gc

log = logging.getLogger(__name__)

STOP_SECONDS = 4.5


def run(settings: Settings) -> None:
    """Serve until a signal arrives, or `playhall admin stop` is run."""
    queued_log = start_logging(settings)
    for sentence in stray_variables():
        log.warning("%s", sentence)
    prepare_process()
    # These two import modules on first use, which would fail once file descriptors have run out.
    clean_name("Ada")
    parse_request({"type": "ping"})
    try:
        trio.run(_serve, settings, queued_log)
    finally:
        written = queued_log.wait_until_written()
    if not written:  # Python's own exit would wait for standard error for ever.
        os._exit(0)


async def _serve(settings: Settings, queued_log: QueuedLog) -> None:
    stop = trio.Event()
    with (
        ungrouped(),
        trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals,
        ExitStack() as ports,
    ):
        async with host(hall := Hall(settings)) as hosted, trio.open_nursery() as nursery:
            admin = AdminCommands(hosted, stop.set)
            lines = [f"listening on {hosted.bound}", *_invites(hosted)]
            if settings.metrics_port is not None:
                # This is imported late, to save memory on servers without metrics.
                from playhall_server.runtime.metrics import Metrics

                port = ports.enter_context(listen(settings.metrics_host, settings.metrics_port))
                metrics = Metrics(hosted.server, queued_log)
                nursery.start_soon(serve_requests, port, hall, metrics.serve)
                lines.append(f"metrics: http://{bound_node(port)}/metrics")

            async def wait_for_signal() -> None:
                await anext(signals)
                stop.set()

            with ExitStack() as while_serving:
                if isinstance(settings.data, Path):
                    admin_port = ports.enter_context(listen("127.0.0.1", 0))
                    admin_file = published(settings.data, bound_node(admin_port), admin.secret)
                    while_serving.enter_context(admin_file)
                    nursery.start_soon(serve_requests, admin_port, hall, admin.serve_stream)
                nursery.start_soon(admin.serve_cluster)
                nursery.start_soon(wait_for_signal)
                nursery.start_soon(_log_new_invites, hosted, hosted.invites[0])
                nursery.start_soon(run_gc, hosted.server)
                print(*lines, sep="\n", flush=True)
                _describe(hosted)
                await stop.wait()
            log.info("Stopping")
            _exit_in_any_case(queued_log)
            nursery.cancel_scope.cancel()


def _invites(hosted: RunningServer) -> list[str]:
    def reach(index: int) -> str:
        node = hosted.invites[index].nodes[0]
        return " (this machine only)" if node.loopback else " (this network)" * node.private

    return [f"invite{reach(n)}: {address.invite}" for n, address in enumerate(hosted.invites)]


async def _log_new_invites(hosted: RunningServer, printed: Address) -> None:
    """Log the first invite whenever the router changes it. The log never has the password."""
    status = hosted.open_port and hosted.open_port.status
    while hosted.open_port and status:
        if hosted.invites[0] != printed:
            printed = hosted.invites[0]
            log.info("The invite is now %s", replace(printed, password=None).invite)
        status = await hosted.open_port.status_after(status)


def _describe(hosted: RunningServer) -> None:
    settings, first = hosted.server.hall.settings, hosted.invites[0].nodes[0]
    log.info("Playhall %s is serving, with its data in %s", __version__, settings.data)
    if node := hosted.server.hall.cluster.node:
        log.info("It is node %d of the hall, at %s", node, first)
    if first.private and not first.loopback and not settings.open_port:
        log.info(
            "For friends on the internet, ask a home router with --open-port, or give this "
            "machine's public address: --advertise"
        )
    if not settings.tls:
        log.warning("Without TLS, whoever is on the way can read passwords and tokens")


def _exit_in_any_case(queued_log: QueuedLog) -> None:
    """Exit soon even if the disk hangs. No client has been told anything that is not stored."""

    def give_up() -> None:
        log.error("Could not stop cleanly within %s s", STOP_SECONDS)
        queued_log.wait_until_written(0.2)
        os._exit(1)

    timer = threading.Timer(STOP_SECONDS, give_up)
    timer.daemon = True
    timer.start()
