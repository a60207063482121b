"""Groups the steps that are shown into runs, so that the board animates each run as one motion."""

from dataclasses import dataclass, field

from playhall.games.atwar.model import AtWarEvent
from playhall_client.games.atwar.run_lines import SmallStep, army_changes, same_run
from playhall_client.kit import RecentEvent

LINGER_SECONDS = 1.3
"""A run is shown, and can be continued, for this long after its last step."""


@dataclass
class Run:
    """One seat's placements, its moves, or the rolls of one fight."""

    events: list[SmallStep] = field(default_factory=list)
    age: float = 0.0
    idle: float = 0.0
    """The seconds since its last step."""
    changes: dict[str, int] = field(default_factory=dict)
    """The armies that each territory has gained or lost."""
    paths: list[list[str]] = field(default_factory=list)
    """The territories that its moves went through. Moves that join up make one path."""

    def add(self, event: SmallStep) -> None:
        self.events.append(event)
        self.idle, self.changes, self.paths = 0.0, army_changes(self.events), self._paths()

    def _paths(self) -> list[list[str]]:
        paths: list[list[str]] = []
        hops = ((each["source"], each["target"]) for each in self.events if each["type"] == "moved")
        for source, target in dict.fromkeys(hops):
            if path := next((path for path in paths if path[-1] == source), None):
                path.append(target)
            else:
                paths.append([source, target])
        return paths


class Runs:
    def __init__(self) -> None:
        self.shown: list[Run] = []
        self._open: Run | None = None
        self._seen: list[RecentEvent[AtWarEvent]] = []

    def advance(self, moments: list[RecentEvent[AtWarEvent]], dt: float) -> None:
        """Move on by `dt` seconds, and take in those of the director's moments that are new."""
        for run in self.shown:
            run.age, run.idle = run.age + dt, run.idle + dt
        self.shown = [run for run in self.shown if run.idle < LINGER_SECONDS]
        seen = set(map(id, self._seen))
        for recent in moments:
            if id(recent) not in seen:
                self._add(recent.event)
        self._seen = list(moments)

    def _add(self, event: AtWarEvent) -> None:
        if event["type"] == "reinforced" or event["type"] == "rolled" or event["type"] == "moved":
            run = self._open
            if not (run and run.idle < LINGER_SECONDS and same_run(run.events[-1], event)):
                self._open = run = Run()
                self.shown.append(run)
            run.add(event)
        elif event["type"] != "phase":
            self._open = None
