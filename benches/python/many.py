"""What `Solver.solve_many` costs beside `player solve --file`: python benches/python/many.py [PLAYER]

It needs the installed wheel and NumPy.
"""

import json
import random
import subprocess
import sys
import tempfile
import time

import kalah
import numpy

POSITIONS = 3000
RUNS = 2


def positions_of_random_games() -> list[kalah.Position]:
    chance, positions = random.Random(26), []
    while len(positions) < POSITIONS:
        position = kalah.Position.start()
        while not position.is_over():
            positions.append(position)
            position = position.play(chance.choice(position.legal_moves()))
    return positions[:POSITIONS]


def main() -> None:
    player, positions = sys.argv[1] if sys.argv[1:] else "player", positions_of_random_games()
    array = numpy.array([[*position.counts, position.mover == "MAX"] for position in positions])
    program = module = 0.0
    with tempfile.NamedTemporaryFile("w") as file:
        print(*positions, sep="\n", file=file, flush=True)
        for _ in range(RUNS):
            began = time.perf_counter()
            lines = subprocess.check_output([player, "solve", "--json", "--file", file.name]).splitlines()
            between = time.perf_counter()
            values = [solution.value for solution in kalah.Solver().solve_many(array)]
            program, module = program + between - began, module + time.perf_counter() - between
            if values != [json.loads(line)["value"] for line in lines]:
                sys.exit("the two disagree")
    print(f"{POSITIONS} positions: {module / RUNS:.1f} s by the wall, {module / program:.2f} times `solve --file`")


main()
