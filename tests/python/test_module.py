"""The module, as an installed wheel has it."""

import json
import pathlib
import pickle
import random
import signal
import subprocess
import sys
import threading
import xml.dom.minidom

import kalah
import numpy
import pytest
from kalah import Player, Position, Solver

SOLVED = [line.split("\t") for line in (pathlib.Path(__file__).parents[1] / "data/solved.tsv").read_text().splitlines()[1:]]
HARD = Position.start(8, 8)


def test_a_position_is_a_value():
    after = Position.start(6, 4).play(2)
    assert str(after) == "4 4 0 5 5 5 1 4 4 4 4 4 4 0 MIN"
    assert (after.mover, after.bowls, after.legal_moves(), after.kalah("MIN")) == ("MIN", 6, [0, 1, 3, 4, 5], 1)
    copies = {Position(str(after)), Position.from_counts(after.counts), pickle.loads(pickle.dumps(after))}
    copies.add(eval(repr(after)))
    assert copies == {after} and after != Position.start()
    with pytest.raises(AttributeError):
        after.mover = "MAX"
    texts = xml.dom.minidom.parseString(after._repr_svg_()).getElementsByTagName("text")
    assert tuple(int(text.firstChild.data) for text in texts[::2]) == after.counts


def test_the_usual_start_has_its_published_values():
    assert [Solver(capture=rule).solve(Position.start(6, 4)).value for rule in ("empty", "opposite")] == [10, 8]
    solution = Solver().solve(Position.start(4, 3), outcome=True)
    assert (solution.outcome, solution.capture) == ("win", "empty")


def test_many_positions_keep_their_order_in_any_form():
    rows = [row for row in SOLVED if row[0] == "opposite"][:60]
    positions, solver = [Position(row[1]) for row in rows], Solver("opposite")
    array = numpy.array([[*it.counts, it.mover == "MAX"] for it in positions], dtype=numpy.uint8)
    for given in (positions, iter(map(str, positions)), array):
        assert [it.value for it in solver.solve_many(given)] == [int(row[2]) for row in rows]
    moves = solver.solve_many(positions[:1], all_moves=True)[0].moves
    assert list(moves.values()) == [int(value) for value in rows[0][3].split() if value != "-"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Position("1 2 3"), "MIN or MAX"),
        (lambda: Position.start(17, 1), "bowls"),
        (lambda: Position.start(6, -1), "stones"),
        (lambda: Position.start(6, 10**30), "stones"),
        (lambda: Position.from_counts(iter(int, 1)), "bowls"),
        (lambda: Position.start().play(6), "kalah"),
        (lambda: Position.start().play(-1), "bowl"),
        (lambda: Solver("sideways"), "empty or opposite"),
        (lambda: Solver(threads=0), "threads"),
        (lambda: Solver().solve(HARD, budget=float("nan")), "budget"),
        (lambda: Solver().solve_many(numpy.ones((2, 4)) / 2), "position 0: a count"),
        (lambda: Solver().solve_many([[1, 0, 1, 0], [1, 0, 1, 0, 2]]), "position 1: an odd"),
        (lambda: Player(level=11), "level"),
        (lambda: Player().choose("0 1 0 1 MIN"), "the game is over"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("work", [Solver().solve, lambda it: Solver().solve_many([it, it]), Player(budget=1e6).choose])
def test_another_thread_runs_during_a_search_and_ctrl_c_stops_it(work):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        work(HARD)


def test_a_perfect_player_gets_the_value_against_a_level():
    position, players = Position.start(5, 3), {"MIN": Player(), "MAX": Player(level=6, seed=1)}
    while not position.is_over():
        position = position.play(players[position.mover].choose(position))
    assert position.margin("MIN") >= 8


def test_a_function_is_a_course_player(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text("import kalah\nkalah.play(lambda position: print('thinking') or position.legal_moves()[-1])\n")
    command = ["referee", "check", f"{sys.executable} {script}", "--capture", "opposite", "--games", "1", "--json"]
    assert json.loads(subprocess.run(command, capture_output=True, cwd=tmp_path).stdout)["fit"]


def test_openspiel_has_the_same_rules():
    import pyspiel
    from kalah import openspiel

    chance = random.Random(1)
    for _ in range(300):
        state, position = pyspiel.load_game("mancala").new_initial_state(), Position.start()
        while not position.is_over():
            assert openspiel.position(state) == position
            assert state.legal_actions() == [openspiel.action(bowl) for bowl in position.legal_moves()]
            bowl = chance.choice(position.legal_moves())
            state.apply_action(openspiel.action(bowl))
            position = position.play(bowl, "opposite")
        assert state.is_terminal() and state.returns()[0] == numpy.sign(position.margin("MIN"))
    with pytest.raises(ValueError, match="tic_tac_toe"):
        openspiel.position(pyspiel.load_game("tic_tac_toe").new_initial_state())


def test_the_bot_beats_openspiels_tree_search_on_either_side():
    import pyspiel
    from kalah import openspiel

    game, bot = pyspiel.load_game("mancala"), openspiel.Bot(seed=1)
    for side in (0, 1, 0, 1):
        search = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, side), 2.0, 1000, 100, True, side, False)
        assert pyspiel.evaluate_bots(game.new_initial_state(), [search, bot] if side else [bot, search], 0)[side] == 1


def test_the_module_is_the_installed_one():
    assert pathlib.Path(kalah.__file__).is_relative_to(sys.prefix)
