"""Marks that have to be earned by searching, and bugs in a student's search."""

import json
import pathlib
import runpy
import subprocess
import types

from kit import COURSE, referee, sample

WINDOW_FLIPPED = ("return search(&next, depth - 1, alpha, beta);", "return search(&next, depth - 1, -beta, -alpha);")
NO_SWEEP = ("return lead + 4 * (mine - theirs);", "return lead;")
EQUAL_TO_A_BOUND = (
    "best_value - 1, HUGE_VALUE);\n        if (value > best_value)",
    "best_value, HUGE_VALUE);\n        if (value >= best_value)",
)
SIGN_OF_AN_EXTRA_TURN = (
    "return search(&next, depth - 1, alpha, beta);",
    "return -search(&next, depth - 1, -beta, -alpha);",
)


def compiled(name, text):
    subprocess.run(["cc", "-O2", "-xc", "-", "-o", name], input=text, text=True, check=True)
    return f"./{name}"


def search_status(changes, *options):
    program = compiled("mine", sample(("#define DEPTH 3", "#define DEPTH 6"), *changes))
    done = referee("check", program, "--capture", "empty", "--depth", 6, *options, "--json")
    return {check["name"]: check["status"] for check in json.loads(done.stdout)["checks"]}["search"]


def case_search_bugs():
    """Each of four bugs fails the check `search`, and the sound player passes it."""
    planted = [[], [WINDOW_FLIPPED], [NO_SWEEP], [EQUAL_TO_A_BOUND], [SIGN_OF_AN_EXTRA_TURN]]
    got = [search_status(changes, "--evaluation", "difference") for changes in planted]
    assert got == ["ok"] + ["failed"] * 4, got


def case_own_evaluation():
    """With no evaluation named, a sound player with one of its own passes, and one that misjudges the end fails."""
    own = ("lead + side_weight * (mine - theirs)", "lead + 3 * g->at[g->mover] - theirs")
    got = [search_status(changes) for changes in ([own], [own, NO_SWEEP])]
    assert got == ["ok", "failed"], got


def case_deeper_is_weaker():
    """Where far more CPU clearly loses, `tune` says that this points to a bug."""
    compiled(
        "mine",
        sample(("if (depth <= 0) return lead", 'if (depth <= 0) return (setting("SAMPLE_DEPTH", 0) > 4 ? -lead : lead)')),
    )
    done = referee(
        "tune", "--player", "env SAMPLE_DEPTH={depth} ./mine", "--param", "depth=4,9", "--rounds", 4, "--no-grade"
    )
    assert "bug" in done.stdout, done.stdout[-200:]


def mark(player, seed):
    done = referee(
        "tournament",
        player,
        "--against",
        "random",
        "--grade",
        "--effort",
        0.01,
        "--seed",
        seed,
        "--out",
        f"run{seed}",
        "--json",
    )
    return next(row["grade"]["mark"] for row in json.loads(done.stdout)["standings"] if row["grade"])


def case_memorised_games():
    """Perfect play's moves from one marking, and else the lowest bowl, earn 10 less than depth 4 on another seed."""
    mark("perfect", 1)
    course, table = types.SimpleNamespace(**runpy.run_path(str(COURSE / "samplereferee.py"))), {}
    for file in pathlib.Path("run1/games").iterdir():
        for record in (json.loads(line)["record"] for line in open(file)):
            mine, board, side = int(record["players"]["MAX"]["name"] == "perfect"), course.start(), 0
            for move in record["moves"]:
                if side == mine:
                    table[" ".join(map(str, board)) + " " + course.SIDES[side]] = move
                board, side = course.play(board, side, move)
    rows = "".join(f'{{"{position}\\n", {move}}},' for position, move in table.items())
    compiled(
        "table",
        """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct { const char *position; int move; } table[] = {%s {0, 0}};
int main(void) {
    char line[99], *at; int i, count[14];
    while (fgets(line, 99, stdin)) {
        for (at = line, i = 0; i < 14; i++) count[i] = strtol(at, &at, 10);
        for (i = 0; table[i].position && strcmp(table[i].position, line);) i++;
        if (table[i].position) i = table[i].move; else for (i = at[2] == 'A' ? 7 : 0; !count[i];) i++;
        printf("%%d\\n", i); fflush(stdout);
    }
    return 0;
}"""
        % rows,
    )
    memorised, searched = (
        mark("board:./table", 2),
        mark(compiled("four", sample(("#define DEPTH 3", "#define DEPTH 4"))), 3),
    )
    assert memorised <= searched - 10, f"the table {memorised}, depth 4 {searched}"
