"""Kalah: its rules, a solver and a player.

>>> import kalah
>>> position = kalah.Position.start(6, 4)
>>> kalah.Solver(capture="opposite").solve(position).value
8
"""

from ._native import Player, Position, Solution, Solver
from .course import play

__all__ = ["Player", "Position", "Solution", "Solver", "play"]
