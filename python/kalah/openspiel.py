"""A bot for OpenSpiel's `mancala`, which is 6 bowls and 4 stones under the `opposite` rule.

It needs the extra: `pip install 'kalah[openspiel]'`.
"""

from __future__ import annotations

import pyspiel

from ._native import Player, Position


def position(state: pyspiel.State) -> Position:
    """The position of a `mancala` state. OpenSpiel's player 0 is MIN."""
    name = state.get_game().get_type().short_name
    if name != "mancala":
        raise ValueError(f"expected a state of mancala, not of {name}")
    # OpenSpiel counts from MAX's kalah.
    last, *others = (int(count) for count in state.observation_tensor(0)[:14])
    return Position.from_counts([*others, last], "MAX" if state.current_player() == 1 else "MIN")


def action(bowl: int) -> int:
    """OpenSpiel's action that sows a bowl."""
    return bowl + 1


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side of any number of games. Level 10 is perfect, and `move_time` is in seconds of CPU."""

    def __init__(self, level: int = 10, move_time: float = 5.0, seed: int | None = None) -> None:
        super().__init__()
        self._player = Player("opposite", level=level, budget=1e9, move_time=move_time, seed=seed)

    def step(self, state: pyspiel.State) -> int:
        return action(self._player.choose(position(state)))

    def restart(self) -> None:
        """It keeps nothing of a game."""

    def restart_at(self, state: pyspiel.State) -> None:
        """It can begin anywhere."""
