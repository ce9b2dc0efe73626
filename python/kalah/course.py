"""A player for the `course` protocol, made of one function."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from typing import Literal, cast

from ._native import Position

Capture = Literal["empty", "opposite"]


def play(choose: Callable[[Position], int], capture: Capture = "empty") -> None:
    """Plays one game over stdin and stdout, as the side that is the program's last argument.

    `choose` is given each position in which that side is to move, and returns a bowl. What it prints goes to stderr.
    `capture` is the course's rule; a referee that sets KALAH_CAPTURE overrides it.
    """
    side = sys.argv[-1]
    if side not in ("MIN", "MAX"):
        sys.exit(f"usage: {sys.argv[0]} MIN|MAX")
    capture = cast(Capture, os.environ.get("KALAH_CAPTURE") or capture)
    position = _start()
    heard = (word for line in sys.stdin for word in line.split())
    while not position.is_over():
        is_ours = position.mover == side
        if is_ours:
            with contextlib.redirect_stdout(sys.stderr):
                bowl = choose(position)
        else:
            word = next(heard, None)
            if word is None:
                return
            bowl = int(word)
        position = position.play(bowl, capture)
        if is_ours:
            print(int(bowl), flush=True)


def _start() -> Position:
    if text := os.environ.get("KALAH_POSITION"):
        return Position(text)
    return Position.start(int(os.environ.get("KALAH_BOWLS") or 6), int(os.environ.get("KALAH_STONES") or 4))
