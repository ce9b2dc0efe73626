"""What must hold of a class when no option asks for it: no leak, no wrong mark, nothing lost."""

import csv
import gzip
import json
import os
import pathlib
import shutil
import signal
import subprocess
import tarfile
import time

from kit import BIN, C, PYTHON, QUICK, java_main, marks, moodle, pages, referee, sample, shell, write, zipped

BOARD = ["--protocol", "board"]


def building(recipe):
    return {"player.c": C, "Makefile": f"player: player.c\n\t{recipe}; cc -o player player.c\n"}


def case_environment_stays_private():
    """The grader's variables reach no build, player or page."""
    moodle(Bob=building("echo $$COURSE_TOKEN"))
    os.environ["COURSE_TOKEN"] = "token-4711"
    assert marks("class", *BOARD)["Bob"] and "token-4711" not in pages()


def case_build_writes_nowhere_else():
    """A build changes nothing outside its own copy."""
    os.mkdir("other")
    os.chmod("other", 0o777)
    moodle(Bob=building(f"touch {os.getcwd()}/other/changed"))
    assert marks("class", *BOARD)["Bob"] and not os.listdir("other")


def case_class_in_a_shown_folder():
    """Where the class and the run lie in a folder that the sandbox shows, both stay hidden and every build survives."""
    spy = building(f"grep -r 'SECRE[T]' {os.getcwd()}/class {os.getcwd()}/run")
    moodle(Bob=spy, **{f"S{number}": {"player.c": C + f"/* SECRET {number} */"} for number in range(10)})
    got = marks("class", *BOARD, "--sandbox", "--sandbox-read", os.getcwd())
    assert len(set(got.values())) == 1 and "SECRET" not in pages(), got


def case_loose_files_stay_apart():
    """Naming a classmate's file does not fetch it."""
    write(
        "class",
        {
            "ann.py": "import sys  # SECRET\nsys.argv\n",
            "bob.py": 'import sys\nsys.argv; sys.exit(open("ann.py").read())\n',
            "cy.c": C,
        },
    )
    marks("class", *BOARD, "--build", "auto", "--sandbox")
    assert "SECRET" not in pages()


def case_our_player_is_out_of_reach():
    """A submission cannot run the installed `player`."""
    write("tools", {name: (BIN / name).read_bytes() for name in ("player", "referee")})
    shell("chmod -R 755 tools")
    moodle(Bob={"player": f"#!/bin/sh\nexec {os.getcwd()}/tools/player --protocol board --style perfect\n"})
    words = [
        "tournament",
        "class",
        *BOARD,
        *map(str, QUICK),
        "--sandbox",
        "--sandbox-read",
        os.path.abspath("tools"),
        "--out",
        "run",
    ]
    subprocess.run(["tools/referee", *words], capture_output=True, check=True)
    earned = [row[2] for row in csv.reader(open("run/moodle.csv")) if row[1] == "Bob"]
    assert earned in ([], ["0.0"]), earned


def case_unpacked_class_is_private_and_removed():
    """What is unpacked is closed to other users, and is gone once an interrupted run has been finished."""
    moodle(Bob=building("sleep 2"))
    shell("tar czf class.tgz -C class .")
    first = subprocess.Popen(
        [BIN / "referee", "tournament", "class.tgz", *BOARD, *map(str, QUICK), "--out", "run"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while first.poll() is None and not os.path.exists("run/builds"):
        time.sleep(0.02)
    open_to_all = [
        path.name for path in pathlib.Path("tmp").iterdir() if path.stat().st_mode & 0o004 and any(path.rglob("player.c"))
    ]
    first.send_signal(signal.SIGKILL)
    first.wait()
    marks("class.tgz", *BOARD)
    left = list(pathlib.Path("tmp").rglob("player.c"))
    assert not open_to_all and not left, f"{len(open_to_all)} folders open to all, {len(left)} copies left"


def case_gradescope_hides_staff_files():
    """Under `check --gradescope` a build can neither show a private file of the staff's, nor write among the results."""
    write(".", {"source/notes.txt": "STAFF-ONLY", "results/.keep": ""})
    shell("chmod 700 source results; chmod 600 source/notes.txt")
    write(
        "submission",
        {"Makefile": f"player:\n\t@cat {os.getcwd()}/source/notes.txt; touch {os.getcwd()}/results/mine; false\n"},
    )
    referee("check", "submission", "--build", "auto", "--gradescope", "results/results.json")
    assert "STAFF-ONLY" not in open("results/results.json").read() and not os.path.exists("results/mine")


def case_gradescope_hides_our_player():
    """Under `check --gradescope` a program cannot hand its game to an installed `player`."""
    write(".", {"results/.keep": "", "submission/player": f'#!/bin/sh\nexec {os.getcwd()}/bin/player --level 1 "$1"\n'})
    shell(f"mkdir bin; cp {BIN}/player {BIN}/referee bin; chmod 755 submission/player")
    shell("bin/referee check submission --games 0 --gradescope results/results.json")
    assert "Permission denied" in open("results/results.json").read() and os.stat("bin/player").st_mode & 0o001


def case_capture_rule_of_the_class():
    """With no rule named, a class that plays `opposite` is marked under `opposite`."""
    for name in ("ann_1_11", "bob_2_21", "cy_3_31"):
        write("class", {f"{name}_player.c": sample(("|| !needs_opposite", "")) + f"/* {name} */"})
    told, untold = (
        marks("class", "--silence", 0.5, "--seed", 3, *rule, out=f"run{len(rule)}")
        for rule in (["--capture", "opposite"], [])
    )
    assert told == untold, f"{untold}, not {told}"


def case_protocol_brings_its_rules():
    """With no rules named, `manchester` programs play 7,7 under `opposite`."""
    agent = f"manchester:{BIN}/player --protocol manchester --budget 0.2"
    referee(agent, "random", "--record", "game.json")
    record = json.load(open("game.json"))
    assert (record["capture"], record["start"].split()[0]) == ("opposite", "7"), record["start"]


def case_one_row_for_a_student():
    """A late resubmission in a second download replaces the first."""
    write("first", {"ann_1_11_player.c": C, "bob_2_21_player.c": "int main(void) { return 1; }\n"})
    write("late", {"bob_LATE_2_31_player-1.c": C, "cy_LATE_3_32_player.c": C})
    marks("first", *BOARD)
    marks("first", "late", *BOARD, "--update")
    rows = [row for row in csv.reader(open("run/canvas.csv")) if row[1] in ("1", "2")]
    assert len(rows) == 2 and rows[0][-1] == rows[1][-1], rows


def case_namesake_changes_nothing():
    """A student is known by id, so a late namesake costs her no game."""
    write("class", {"annlee_1_11_player.c": C, "bob_2_21_player.c": C})
    marks("class", *BOARD)
    write("class", {"annlee_3_31_player.c": C})
    said = referee("tournament", "class", *BOARD, *QUICK, "--out", "run", "--update").stderr
    assert "withdrawn" not in said, said


def case_no_mark_no_row():
    """Canvas erases a grade whose cell is blank, so a student with no mark has no row."""
    write(
        "class",
        {"ann_1_11_player": "#!/usr/bin/python3\n" + PYTHON, "bob_2_21_Main.java": "class Main { %s }" % java_main()},
    )
    referee("tournament", "class", *BOARD, *QUICK, "--out", "run", env={"PATH": only("bwrap")})
    rows = {row[1]: row[-1] for row in csv.reader(open("run/canvas.csv"))}
    assert rows["1"] and rows.get("2") != "", rows


def only(*tools):
    os.mkdir("path")
    for tool in filter(None, map(shutil.which, tools)):
        os.symlink(tool, f"path/{os.path.basename(tool)}")
    return os.path.abspath("path")


def case_notes_on_feedback_are_kept():
    """The referee deletes no file that it did not write."""
    moodle(Bob={"player.c": C})
    marks("class", *BOARD)
    shutil.copy("run/feedback/Bob.html", "run/feedback/Bob-with-comments.html")
    marks("class", *BOARD, "--update")
    assert os.path.exists("run/feedback/Bob-with-comments.html")


def case_longer_build_time_counts():
    """A build that ran out of time is tried again when the limit is raised."""
    moodle(Bob=building("sleep 2"))
    marks("class", *BOARD, "--build-time", 1.5)
    got = marks("class", *BOARD, "--build-time", 300)
    assert got["Bob"] == got["Ann"], got


def case_stack_is_the_same_from_any_shell():
    """A verdict does not depend on the grader's `ulimit -s`."""
    moodle(Bob={"player.c": C.replace("char side[4];", "char side[4]; volatile char table[16 << 20]; table[0] = 1;")})
    for kib in (8192, 65536):
        referee(
            "tournament", "class", *BOARD, *QUICK, "--seed", 3, "--out", kib, under=["prlimit", f"--stack={kib << 10}:"]
        )
    assert open("8192/moodle.csv").read() == open("65536/moodle.csv").read()


def case_kgp_yield_without_a_move():
    """The Java client library sometimes yields before its search has begun. As on Erlangen's server, that is no forfeit."""
    write(
        ".",
        {
            "client.py": """import os, socket
link = socket.create_connection(("127.0.0.1", int(os.environ["KGP_PORT"])))
say, states = lambda text: link.sendall(text.encode() + b"\\r\\n"), 0
for words in map(str.split, link.makefile()):
    if words[0] == "kgp": say("mode freeplay")
    elif "goodbye" in words: break
    elif words[1] == "state":
        size, _, _, *bowls = map(int, words[2][1:-1].split(","))
        if (states := states + 1) != 2: say(f"@{words[0]} move {max(i + 1 for i in range(size) if bowls[i])}")
        say(f"@{words[0]} yield")
"""
        },
    )
    game = json.loads(referee("kgp:python3 client.py", "level:1", "--json").stdout)
    assert game["reason"] == "score", game["detail"]


def case_huge_name_in_a_tar():
    """A small archive with a name of 100 MiB fails alone, in little memory and few words."""
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = b"L", 100 << 20
    bomb = (
        gzip.compress(header.tobuf(tarfile.GNU_FORMAT))
        + gzip.compress(b"a" * 2**20) * 100
        + gzip.compress(tarfile.TarInfo("x").tobuf() + bytes(1024))
    )
    moodle(Bob={"work.tar.gz": bomb})
    done = referee("tournament", "class", "--dry-run", "--memory", 64, "--out", "run", under=["prlimit", "--as=500000000"])
    assert done.returncode == 0 and len(done.stdout + done.stderr) < 10000, f"status {done.returncode}"


def case_folders_count_as_files():
    """An archive that implies 60,000 folders passes the limit, and is told so."""
    moodle(Bob={"work.zip": zipped({"player.c": C, **{f"d{number}/" + "a/" * 9 + "f": "" for number in range(6000)}})})
    done = referee("tournament", "class", "--dry-run", "--out", "run")
    assert done.returncode == 0 and "20,000" in (done.stdout + done.stderr).replace("20000", "20,000")


def case_deep_yaml():
    """Metadata nested too deeply is refused, not met with an abort."""
    write("class", {"submission_metadata.yml": "- " * 200000 + "x\n"})
    status = referee("tournament", "class", "--dry-run", "--out", "run", under=["prlimit", "--core=0"]).returncode
    assert status in (1, 2), f"status {status}"


def case_loose_class_grows_linearly():
    """Finding ten times the loose source files takes under twenty times the calls to read."""
    calls = []
    for size in (50, 500):
        write(f"class{size}", {f"s{number}.c": C for number in range(size)})
        before = reads()
        assert referee("tournament", f"class{size}", "--build", "auto", "--dry-run", "--out", "run").returncode == 0
        calls.append(reads() - before)
    assert 50 < calls[0] < calls[1] < 20 * calls[0], calls


def reads():
    """Linux adds a child's count to its parent's when the child has ended."""
    return int(dict(line.split(": ") for line in open("/proc/self/io"))["syscr"])
