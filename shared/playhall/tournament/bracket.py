"""A tournament in progress: its pairings so far, and how results lead to the next round."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Self

from playhall.ranks import ranks_by
from playhall.tournament import schedule, standings
from playhall.tournament.model import FINAL, THIRD_PLACE, MatchResult, Pairing, Plan, Row

_ROUND = attrgetter("round")


@dataclass
class Bracket:
    """The pairings and results of a tournament of any format.

    Make one with `start`. Then play what `open_pairings` returns, until it is `over`.
    """

    plan: Plan
    count: int
    """The number of entrants."""
    groups: list[list[int]]
    """The entrants of each table. A league has one, and a knockout none."""
    pairings: list[Pairing] = field(default_factory=list)
    """These are in the order of their rounds. A knockout round is added when it is reached."""
    round: int = 0
    withdrawn: list[int] = field(default_factory=list)

    @classmethod
    def start(cls, plan: Plan, count: int, groups: Sequence[list[int]] = ()) -> Self:
        """Make the first pairings. If the format needs `groups` and none are given, seed them."""
        everyone = list(range(count))
        if plan.format == "knockout":
            bracket = cls(plan, count, [])
            bracket._begin_knockout(everyone)
        elif plan.format == "league":
            bracket = cls(plan, count, [everyone])
        else:
            bracket = cls(plan, count, list(groups) or schedule.seeded_groups(everyone))
        bracket._schedule_groups()
        bracket._advance_rounds()
        return bracket

    @property
    def over(self) -> bool:
        return self.round > self.pairings[-1].round

    def of_round(self, number: int) -> list[Pairing]:
        first = bisect_left(self.pairings, number, key=_ROUND)
        return self.pairings[first : bisect_right(self.pairings, number, key=_ROUND)]

    def open_pairings(self) -> list[Pairing]:
        """Return the pairings that need a match now. No entrant is in two of them."""
        return [pairing for pairing in self.of_round(self.round) if not pairing.places]

    def record(self, number: int, result: MatchResult) -> None:
        """Add the result of an open pairing's next match."""
        pairing = self.pairings[number]
        self._update(pairing, results=[*pairing.results, result])
        self._advance_rounds()

    def forfeit(self, number: int, entrants: Sequence[int]) -> None:
        """Place these entrants last in an open pairing. The others play on, if two are left."""
        self._forfeit(self.pairings[number], entrants)
        self._advance_rounds()

    def withdraw(self, entrant: int) -> None:
        """Have an entrant forfeit everything from now on. Its results so far stand."""
        self.withdrawn.append(entrant)
        self._advance_rounds()

    def tables(self) -> list[list[Row]]:
        of_group: list[list[Pairing]] = [[] for _ in self.groups]
        for pairing in self.pairings:
            if pairing.group is not None:
                of_group[pairing.group].append(pairing)
        return [
            standings.table(group, pairings, self.withdrawn, scores=len(self.plan.games) == 1)
            for group, pairings in zip(self.groups, of_group, strict=True)
        ]

    def still_in(self) -> list[int]:
        """Return the entrants who have more to play."""
        if self.over:
            return []
        if not (current := self.of_round(self.round))[0].knockout:
            return [entrant for entrant in range(self.count) if entrant not in self.withdrawn]
        more_to_come = current[-1].stage != FINAL
        return [
            side
            for pairing in current
            for side in pairing.playing
            if side not in self.withdrawn
            and (not pairing.places or (more_to_come and side in _advancing(pairing)))
        ]

    def ranks(self) -> list[int]:
        """Return each entrant's place so far. At the end, exactly one is first.

        Those who went out of a knockout in the same round and place tie. Behind them come those
        who went out in the groups, by their place there.
        """
        keys = {row.entrant: (1, 0, n) for rows in self.tables() for n, row in enumerate(rows)}
        for pairing in self.pairings:
            reached = -2 * pairing.round + (pairing.stage == THIRD_PLACE)
            for side in pairing.sides if pairing.knockout else ():
                place = pairing.place_of(side) if pairing.places else 0
                goes_on = pairing.stage not in (FINAL, THIRD_PLACE) and place <= pairing.advancing
                keys[side] = (0, reached, 0 if goes_on else place)
        return ranks_by([keys[entrant] for entrant in range(self.count)])

    def _update(self, pairing: Pairing, **changes: Any) -> None:
        changed = replace(pairing, **changes)
        places = standings.decide(changed, self.plan.best_of)
        self.pairings[pairing.number] = replace(changed, places=places)

    def _forfeit(self, pairing: Pairing, entrants: Sequence[int]) -> None:
        leaving = [side for side in pairing.playing if side in entrants]
        if leaving or len(pairing.sides) == 1:
            self._update(pairing, forfeited=[*pairing.forfeited, *leaving])

    def _advance_rounds(self) -> None:
        """Settle byes and withdrawals, and move on to the first round that has a match to play."""
        while not self.over:
            for pairing in self.open_pairings():
                self._forfeit(pairing, self.withdrawn)
            if self.open_pairings():
                return
            played = self.of_round(self.round)
            self.round += 1
            if played[0].knockout:
                self._continue_knockout(played)
            elif self.over and self.plan.format == "groups":
                self._begin_knockout(self._qualified())

    def _add(self, round_number: int, stage: str, game: str, sides: list[int], **more: Any) -> None:
        number = len(self.pairings)
        self.pairings.append(
            Pairing(number=number, round=round_number, stage=stage, game=game, sides=sides, **more)
        )

    def _schedule_groups(self) -> None:
        rounds = [schedule.league_rounds(group, self.plan.games) for group in self.groups]
        for number in range(max(map(len, rounds), default=0)):
            for group, own in enumerate(rounds):
                league = self.plan.format == "league"
                stage = f"round {number + 1}" if league else f"group {group + 1}"
                for game, pairings in own[number : number + 1]:
                    for sides in pairings:
                        self._add(number, stage, game, sides, group=group)

    def _qualified(self) -> list[int]:
        """Return who goes on from the groups, in the order in which they are seeded."""
        tables = self.tables()
        first, second, third = (
            [
                row.entrant
                for row in standings.across_groups(r for t in tables for r in t[n : n + 1])
            ]
            for n in range(3)
        )
        return [*first, *second, *third[: thirds_advancing(self.plan, len(tables))]]

    def _begin_knockout(self, seeded: list[int]) -> None:
        if self.plan.games[0].usual > 2:
            self._add_tables(seeded)
        else:
            group_of = {entrant: n for n, group in enumerate(self.groups) for entrant in group}
            self._add_duels(schedule.first_duels(seeded, group_of))

    def _continue_knockout(self, played: list[Pairing]) -> None:
        if played[-1].stage == FINAL:
            return
        winners = [side for pairing in played for side in _advancing(pairing)]
        if self.plan.games[0].usual > 2:
            places = {side: pairing.place_of(side) for pairing in played for side in pairing.sides}
            self._add_tables(sorted(winners, key=lambda side: (places[side], side)))
            return
        losers = [side for pairing in played for side in pairing.sides if side not in winners]
        if self.plan.third_place and len(winners) == len(losers) == 2:
            self._add(self.round, THIRD_PLACE, played[0].game, losers, advancing=1)
        self._add_duels([winners[n : n + 2] for n in range(0, len(winners), 2)])

    def _add_duels(self, duels: schedule.Round) -> None:
        stage, game = schedule.duel_stage(len(duels)), self.plan.games[0].game
        for sides in duels:
            self._add(self.round, stage, game, sides, advancing=1)

    def _add_tables(self, seeded: list[int]) -> None:
        game = self.plan.games[0]
        tables, advancing = schedule.knockout_tables(seeded, game)
        stage = schedule.table_stage(tables, advancing, game)
        for sides in tables:
            self._add(self.round, stage, game.game, sides, advancing=advancing)


def thirds_advancing(plan: Plan, groups: int) -> int:
    """Return how many of the groups' third places go on to the knockout.

    They fill the places that would otherwise be byes. If that would take all of them, none goes on.
    """
    missing = schedule.bracket_size(2 * groups) - 2 * groups
    return missing if missing < groups and plan.games[0].usual == 2 else 0


def _advancing(pairing: Pairing) -> list[int]:
    return [side for side in pairing.sides if pairing.place_of(side) <= pairing.advancing]
