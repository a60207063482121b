"""The figures by which the simulation is compared with real football."""

from playhall.game import Figure
from playhall.games.nations.model import NOBODY, Shot, State
from playhall.games.nations.pitch import CENTRE_BACKS, FORWARD, MIDFIELDERS, TEAM_SIZE, in_box

ON_TARGET = ("goal", "saved")
OFF_TARGET = ("woodwork", "close", "wide")


def figures(state: State) -> dict[str, Figure]:
    shots, goals = state.shots, len(state.goals)
    passing = [team.passing for team in state.teams]
    passes, samples = sum(p.tried for p in passing), sum(team.nearest for team in state.teams)
    scored = [shot for shot in shots if shot.outcome == "goal"]
    places = [player % TEAM_SIZE for player in state.scorers if player != NOBODY]
    favourite = max(state.teams, key=lambda team: team.rating)
    return {
        "Passes": Figure(passes),
        "Passes completed": Figure(sum(p.completed for p in passing), passes),
        "Passes backward": Figure(sum(p.backward for p in passing), passes),
        "Through balls": Figure(sum(p.through for p in passing)),
        "Crosses": Figure(sum(p.crosses for p in passing)),
        "Shots": Figure(len(shots)),
        "Shots from inside the box": Figure(sum(map(_from_the_box, shots)), len(shots)),
        "Shots on target": Figure(sum(s.outcome in ON_TARGET for s in shots), len(shots)),
        "Shots off target": Figure(sum(s.outcome in OFF_TARGET for s in shots), len(shots)),
        "Goals": Figure(goals),
        "Expected goals": Figure(round(sum(shot.expected for shot in shots), 2)),
        "Goals from inside the box": Figure(sum(map(_from_the_box, scored)), goals),
        "Goals by headers": Figure(sum(shot.how == "header" for shot in scored), goals),
        "Goals by midfielders": Figure(sum(place in MIDFIELDERS for place in places), goals),
        "Goals by centre backs": Figure(sum(place in CENTRE_BACKS for place in places), goals),
        "Ball in the outer fifths": Figure(state.on_the_wings, samples),
        "The favourite's possession": Figure(favourite.nearest, samples),
    }


def _from_the_box(shot: Shot) -> bool:
    return in_box(shot.x * FORWARD[shot.player // TEAM_SIZE], shot.y)
