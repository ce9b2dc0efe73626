"""Which program of an entry plays, and whose fault it is when none does. Each student of a class is one form."""

import json
import os
import re

from kit import C, PYTHON, PYTHON_RUN, java_main, moodle, needs, referee, shell, write

# It plays another game than C does, so the moves tell which of the two was chosen.
LOWEST = C.replace("? 12 : 5; !at[i];) i--", "? 7 : 0; !at[i];) i++")
MODULE = C.replace("main(", "go(")
OTHER_MODULE = LOWEST.replace("main(", "go(")
CALLER = "int go(void);\nint main(void) { return go(); }\n"
TOOL = "int main(void) { return 0; }\n"
PLAYS = ("ready", "")


def tried(*options):
    """Each student's status and its words. One that is ready must have sown its highest bowl, and not have forfeited."""
    done = referee("tournament", "class", *options, "--protocol", "board", "--against", "random", "--out", "run")
    assert done.returncode == 0, done.stderr
    players = [player for player in json.load(open("run/tournament.json"))["players"] if player["role"] == "entrant"]
    records = [json.loads(line)["record"] for name in sorted(os.listdir("run/games")) for line in open(f"run/games/{name}")]
    openings = {record["players"]["MIN"]["name"]: record for record in records}

    def outcome(player):
        if player["status"] != "ready":
            ((status, details),) = player["status"].items()
            return status, "\n".join(details.values())
        game = openings[player["name"]]
        return ("ready", "") if game["moves"][:1] == [5] and game["verdict"]["reason"] == "score" else ("wrong", str(game))

    return {player["name"]: outcome(player) for player in players}


def expect(students, *options):
    """`students` has the files of each, its status, and words of its reason or remedy."""
    moodle(**{name: files for name, (files, _) in students.items()})
    got = tried(*options)
    wrong = {
        name: got[name]
        for name, (_, (status, words)) in students.items()
        if got[name][0] != status or words not in got[name][1]
    }
    assert not wrong, json.dumps(wrong, indent=1)
    assert not any(re.search(r"builds/|/tmp/", words) for _, words in got.values()), got
    return got


def case_c_in_many_layouts():
    """The nearest module is linked, and headers are found as their author found them."""
    chain = "int deep(void);\nint go(void) { return deep(); }\n"
    old_version = {
        "bot/main.c": CALLER,
        "bot/z.c": chain,
        "bot/a.c": C.replace("main(", "deep("),
        "old/a.c": LOWEST.replace("main(", "deep("),
    }
    expect({
        "OldVersion": (old_version, PLAYS),
        "AllAsCpp": ({"main.cpp": CALLER, "game.c": MODULE}, PLAYS),
        "TrueC": ({"main.cpp": 'extern "C" ' + CALLER, "game.c": "int class;\n" + MODULE}, PLAYS),
        "Modern": ({"bot.cpp": "template <class T> concept Any = true;\n" + C}, PLAYS),
        "LetterCase": ({"board.h": "", "bot.c": '#include "Board.h"\n' + C}, PLAYS),
        "OwnStdio": ({"stdio.h": "#define OWN\n", "bot.c": '#include "stdio.h"\n' + C}, PLAYS),
        "OwnSearch": ({"include/search.h": "int own;\n", "src/bot.c": "#include <search.h>\nint *p = &own;\n" + C}, PLAYS),
        "TestMain": ({"main.c": CALLER, "game.c": f"{MODULE}#ifdef TEST\n{TOOL}#endif\n"}, PLAYS),
        "BrokenTest": ({"bot.c": C, "tests/all.c": "#include <check_it.h>\n" + C}, PLAYS),
        "Data": ({"src/bot.c": C.replace("for (;;)", 'while (fopen("book", "r"))'), "src/book": ""}, PLAYS),
        "TwoAgents": ({"main.c": CALLER, "a.c": OTHER_MODULE, "b.c": MODULE}, ("held", "main.c with b.c")),
        "BrokenAgent": ({"main.c": CALLER, "a.c": OTHER_MODULE, "b.c": MODULE + "oops"}, ("held", "b.c:")),
        "BrokenModule": ({"main.c": CALLER, "game.c": MODULE + "oops"}, ("held", "game.c:")),
        "Unlinked": ({"main.c": CALLER}, ("failed", "undefined reference")),
        "Library": ({"bot.c": "#include <no_such_library.h>\n" + C}, ("held", "the header no_such_library.h")),
    })  # fmt: skip


def case_own_builds():
    """What a Makefile or CMake makes is tried, and only their own errors are the student's."""
    needs("cmake")
    lists = "cmake_minimum_required(VERSION 3.16)\nproject(k C)\nadd_executable(k bot.c)\nadd_executable(t tool.c)\n"
    both, errors = {"bot.c": C, "tool.c": TOOL}, "first_error;;}\n" + "int int;\n" * 30
    expect({
        "Two": ({**both, "Makefile": "all: bot tool\n"}, PLAYS),
        "Runs": ({**both, "Makefile": "all: clean bot run\nclean:\n\trm bot\nrun:\n\tfalse\n"}, PLAYS),
        "Report": ({"bot.py": PYTHON, "report/Makefile": "all:\n\tno-such-latex report\n"}, PLAYS),
        "Packs": ({"bot.py": PYTHON, "Makefile": "all:\n\tfalse\n"}, PLAYS),
        "Cmake": ({**both, "CMakeLists.txt": lists, "CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/gone\n"}, PLAYS),
        "Wraps": ({**both, "CMakeLists.txt": lists, "Makefile": "all:\n\tcmake -B out && $(MAKE) -C out\n"}, PLAYS),
        "Broken": ({"bot.c": errors, "tool.py": PYTHON, "Makefile": "bot:\n"}, ("failed", "first_error")),
        "Compiler": ({**both, "Makefile": "bot:\n\tno-such-cc bot.c\n"}, ("held", "Install no-such-cc")),
        "Package": ({**both, "CMakeLists.txt": lists + "find_package(NoSuch REQUIRED)\n"}, ("held", "NoSuch")),
    })  # fmt: skip


def case_python_in_many_layouts():
    """A file runs as a script or as a module, whichever works, and a missing library is no fault of the student's."""
    package = {"__init__.py": "", "game.py": PYTHON_RUN, "cli.py": "from bot.game import run\nrun()\n"}
    relative = "from .game import run\nrun()\n"
    expect({
        "Source": ({f"src/bot/{name}": text for name, text in package.items()}, PLAYS),
        "NoInit": ({"bot/game.py": PYTHON_RUN, "bot/__main__.py": relative}, PLAYS),
        "Siblings": ({"bot/__init__.py": "", "bot/game.py": PYTHON_RUN, "bot/go.py": "import game\ngame.run()\n"}, PLAYS),
        "Latin": ({"bot.py": ("# coding: latin-1\n# Zoë\n" + PYTHON).replace("\n", "\r\n").encode("latin-1")}, PLAYS),
        "Plots": ({"bot.py": PYTHON, "plot.py": "import no_plots\n", "test_bot.py": "import bot, no_tests\n"}, PLAYS),
        "Launcher": ({"bot.py": PYTHON, "run.sh": "#!/bin/sh\nexec python3 bot.py\n"}, PLAYS),
        "Sleeps": ({"bot.py": "import time\ntime.sleep(3)\n" + PYTHON, "tool.py": "print('done')\n"}, PLAYS),
        "Called": ({"player.py": PYTHON, "other.c": LOWEST}, PLAYS),
        "Library": ({"bot.py": "import no_such_library\n" + PYTHON}, ("held", "Install the Python module no_such_library")),
        "Beside": ({"bot.py": "import no_such_library\n" + PYTHON, "given.c": LOWEST}, ("held", "no_such_library")),
        "Crashes": ({"player.py": "1 / 0\n" + PYTHON, "given.c": LOWEST}, ("held", "ZeroDivisionError")),
        "Typo": ({"bot.py": PYTHON + "(", "given.c": LOWEST}, ("held", "SyntaxError")),
        "Haskell": ({"Bot.hs": "main = getLine\n", "given.c": LOWEST}, ("held", "Bot.hs")),
        "Shell": ({"bot": "#!/usr/bin/env no-such-shell\n"}, ("held", "no-such-shell")),
    })  # fmt: skip


def jar(name, source, main="Main"):
    write(name, {"Main.java": source})
    return shell(
        f"cd {name} && javac -d out Main.java && jar cfe it.jar {main} -C out . && cat it.jar"
    )


def case_java_in_many_layouts():
    """Maven's layout needs no Maven, and no jar plays in the place of source."""
    needs("javac", "jar")
    main, lowest = "public class Main { %s }" % java_main(), java_main().replace("12 : 5", "7 : 0").replace("i--", "i++")
    stale, agent = jar("stale", "public class Main { %s }" % lowest), jar("agent", "class Agent { %s }" % lowest, "Agent")
    hook = "class Hook { static int high; } class Main { %s }" % java_main("if (Hook.high == 0) { System.out.println(0); }")
    course = jar("course", hook)
    crashing = "class Main { %s }" % java_main("System.exit(1);")
    maven = {
        "pom.xml": "<project/>",
        "src/main/java/bot/Main.java": "package bot;\npublic class Main { %s }"
        % java_main('Main.class.getResource("/book").getPath();'),
        "src/main/resources/book": "",
        "src/test/java/bot/MainTest.java": "package bot;\nimport org.junit.Test;\nclass MainTest {}",
    }
    expect({
        "Maven": (maven, PLAYS),
        "Latin": ({"Main.java": ("// Zoë\n" + main).encode("latin-1")}, PLAYS),
        "Made": ({"Main.java": main, "Makefile": "all: ; javac -d out *.java; jar cfe bot.jar Main -C out ."}, PLAYS),
        "Module": ({"Hook.java": "class Hook { static int high = 1; }", "course.jar": course}, PLAYS),
        "BrokenModule": ({"Hook.java": "class Hook { oops }", "course.jar": course}, ("held", "Hook.java:1")),
        "Packed": ({"bot.jar": jar("own", main)}, PLAYS),
        "Stale": ({"Main.java": main, "bot.jar": stale}, PLAYS),
        "Broken": ({"Main.java": main + "oops", "bot.jar": stale}, ("failed", "Main.java:7: error")),
        "Rival": ({"Main.java": main, "agent.jar": agent}, ("held", "several programs that play")),
        "Crashes": ({"Main.java": crashing, "agent.jar": agent}, ("held", "another may be")),
    })  # fmt: skip


def case_a_remedy_settles_it():
    """The override that a held entry names makes that program the player."""
    twins = {"main.c": CALLER, "a_ours.c": MODULE, "given.c": OTHER_MODULE}
    several = ("held", "several programs that play")
    got = expect({"Bob": ({"given/main.c": LOWEST, "ours/main.c": C}, several), "Cy": (twins, several)})
    keys = {"Bob": re.search(r'command = ".*ours.*"', got["Bob"][1]), "Cy": re.search(r"command = .*", got["Cy"][1])}
    write(".", {"fixes.toml": "".join(f'[[override]]\nname = "{name}"\n{key[0]}\n' for name, key in keys.items())})
    got = tried("fixes.toml", "--update")
    assert got["Bob"] == got["Cy"] == PLAYS, got


def case_starter():
    """The starter's agent is never marked as a student's, wherever it lies and however it was saved."""
    given = {
        "Makefile": "all: sample\nsample: sample.c agent.c\n",
        "sample.c": CALLER,
        "agent.c": OTHER_MODULE,
    }
    write("starter", given)
    moved = {f"given/{name}": text.replace("\n", "\r\n") for name, text in given.items()}
    expect({
        "Beside": ({**moved, "bot.py": PYTHON}, PLAYS),
        "Edited": ({**given, "agent.c": MODULE}, PLAYS),
        "Added": ({"sample.c": CALLER, "agent.c": given["agent.c"], "mine.c": MODULE}, PLAYS),
        "Unchanged": (given, ("held", "the starter's, unchanged")),
        "Unused": ({**given, "mine.c": MODULE}, ("held", "the starter's, unchanged")),
        "Broken": ({**moved, "bot.c": C + "oops"}, ("failed", "bot.c")),
    }, "--starter", "starter")  # fmt: skip


def case_overlay():
    """The staff's files replace a student's, never through a link, and a change in them makes a new player."""
    write(".", {"staff/src/main.c": CALLER, "outside/main.c": "kept"})
    write("class/Link_9_assignsubmission_file", {"agent.c": MODULE})
    os.symlink(os.path.abspath("outside"), "class/Link_9_assignsubmission_file/src")
    got = expect({"Bob": ({"src/agent.c": MODULE, "src/main.c": LOWEST}, PLAYS)}, "--overlay", "staff")
    assert got["Link"] == PLAYS and open("outside/main.c").read() == "kept", got
    write("staff", {"src/main.c": CALLER + "oops"})
    done = referee(
        "tournament", "class", "--overlay", "staff", "--protocol", "board", "--against", "random", "--out", "run"
    )
    assert done.returncode == 2 and "replaced" in done.stderr, done.stderr
    assert tried("--overlay", "staff", "--update")["Bob"][0] == "held"


def case_starter_is_hidden():
    """A build cannot read the starter or the overlay, even in a folder that the sandbox shows."""
    write(".", {"starter/notes.txt": "", "staff/notes.txt": "", "shown.txt": ""})
    tests = " && ".join(
        f"test {sign} -e {os.getcwd()}/{name}"
        for sign, name in [("", "shown.txt"), ("!", "starter/notes.txt"), ("!", "staff/notes.txt")]
    )
    files = {"bot.c": C, "Makefile": f"player:\n\t{tests} && cc -o player bot.c\n"}
    expect({"Bob": (files, PLAYS)}, "--starter", "starter", "--overlay", "staff", "--sandbox-read", os.getcwd())
