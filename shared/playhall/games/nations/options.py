"""The options of a match: which nations play, and optionally their Elo ratings."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from playhall.game import Options
from playhall.games.nations import pool


def _offer_every_nation(schema: dict[str, Any]) -> None:
    schema["choices"] = {nation.name: nation.name for nation in pool.nations()}


NationName = Annotated[
    str,
    AfterValidator(lambda text: pool.find(text).name),
    Field(json_schema_extra=_offer_every_nation),
]
Elo = Annotated[int, Field(ge=500, le=2600)]


class NationsOptions(Options):
    home: NationName = Field(default="Brazil", title="Home nation")
    away: NationName = Field(default="Argentina", title="Away nation")
    home_elo: Elo | None = Field(default=None, description="For a what-if, in place of its own")
    away_elo: Elo | None = Field(default=None, description="For a what-if, in place of its own")

    knockout: bool = Field(
        default=False,
        title="Knockout",
        description="A draw goes to a penalty shoot-out",
        exclude_if=lambda on: not on,  # A client of rules version 1 refuses an unknown option.
    )

    @model_validator(mode="after")
    def _two_different_nations(self) -> Self:
        if self.home == self.away:
            # The model is frozen, but it is still being constructed.
            object.__setattr__(self, "away", pool.after(pool.find(self.home)).name)
        return self
