"""Sound programs in the forms that students hand in. Each must earn the mark of the same program in one plain file."""

from kit import C, PYTHON, PYTHON_RUN, java_main, marks, needs, plays, referee, shell, write, zipped


def case_python_entry():
    """main.py, which imports the game and calls it, is the player."""
    plays({"game.py": PYTHON_RUN, "main.py": "from game import run\nrun()\n"})


def case_python_package():
    """A package runs as with python3 -m."""
    plays(
        {
            "bot/__init__.py": "",
            "bot/game.py": PYTHON_RUN,
            "bot/__main__.py": "from .game import run\nrun()\n",
            "notes.txt": "",
        }
    )


def case_header_from_the_top():
    """A header may be named from the project's top folder."""
    plays({"lib/board.h": "", "main.c": "#include <lib/board.h>\n" + C})


def case_own_time_h():
    """A student's util/time.h does not hide <time.h>."""
    plays(
        {"util/time.h": "int spent(void);\n", "main.c": '#include <time.h>\n#include "util/time.h"\nclock_t began;\n' + C}
    )


def case_c_with_cpp():
    """Each file is compiled in its own language."""
    plays({"game.c": C.replace("main(", "go("), "main.cpp": 'extern "C" int go();\nint main() { return go(); }\n'})


def case_cmake():
    """A CMake project is built as it asks to be."""
    needs("cmake")
    lists = "cmake_minimum_required(VERSION 3.16)\nproject(k CXX)\nset(CMAKE_CXX_STANDARD 20)\nadd_executable(k main.cpp)\n"
    plays({"CMakeLists.txt": lists, "main.cpp": "#include <bit>\nint one = std::popcount(1u);\n" + C})


def case_second_program():
    """Another program's helper is not linked into the player."""
    plays(
        {
            "bot/main.c": C,
            "tuner/fit.c": "int rounds = 3; int tune(void); int main(void) { return tune(); }\n",
            "tuner/weights.c": "extern int rounds; int tune(void) { return rounds; }\n",
        }
    )


def case_named_like_a_sample():
    """The program that plays is the player, whatever its file is called."""
    plays({"sampleplayer.c": C, "make_book.c": "int main(void) { return 0; }\n"})


def case_java_second_class():
    """The class that has main is started."""
    needs("javac")
    plays({"Game.java": "public class Game {}\nclass Bot { %s }\n" % java_main()})


def case_java_helper_named_test():
    """A class that is used is compiled, whatever its name."""
    needs("javac")
    plays(
        {
            "src/bot/Main.java": "package bot; public class Main { %s }" % java_main("Search.go();"),
            "src/bot/Search.java": "package bot; class Search { static void go() { CutoffTest.reached(); } }",
            "src/bot/CutoffTest.java": "package bot; class CutoffTest { static void reached() {} }",
        }
    )


def case_java_library():
    """A jar that comes with the source is on the class path."""
    needs("javac", "jar")
    write(".", {"U.java": "package util; public class U { public static void go() {} }"})
    shell("javac -d made U.java && jar cf util.jar -C made .")
    plays(
        {"src/Player.java": "public class Player { %s }" % java_main("util.U.go();"), "lib/util.jar": shell("cat util.jar")}
    )


def case_course_agent_left_in():
    """With two programs that both play, the mark is the student's own or is held. It is never the other program's."""
    plays(
        {"given/main.c": C.replace("? 12 : 5; !at[i];) i--", "? 7 : 0; !at[i];) i++"), "ourbot/game.py": PYTHON},
        may_be_held=True,
    )


def case_deflate64():
    """A zip that uses Deflate64 is unpacked."""
    needs("7z")
    write(".", {"player.c": C + "/* padding */\n" * 99})
    plays({"work.zip": shell("7z a -tzip -mm=Deflate64 work.zip player.c >/dev/null && cat work.zip")})


def case_tar_xz():
    """A .tar.xz is unpacked."""
    write(".", {"player.c": C})
    plays({"work.tar.xz": shell("tar cJ player.c")})


def case_seven_zip():
    """A .7z is unpacked."""
    needs("7z")
    write(".", {"player.c": C})
    plays({"work.7z": shell("7z a work.7z player.c >/dev/null && cat work.7z")})


def case_rar():
    """An archive that the referee cannot open is held, not marked 0."""
    plays({"work.rar": b"Rar!\x1a\x07\x01\x00" + bytes(99)}, may_be_held=True)


def case_side_attachment():
    """Compressed results beside the code spoil nothing."""
    plays({"code.zip": zipped({"player.c": C}), "results.csv.gz": shell("echo 1,2 | gzip")})


def case_forgotten_virtualenv():
    """A virtualenv is no part of the player, and does not count against its limits."""
    litter = {f"venv/lib/site-packages/big/m{number}.py": "" for number in range(20001)}
    plays({"work.zip": zipped({"player.py": PYTHON, "venv/pyvenv.cfg": "home = /usr/bin\n", **litter})})


def case_own_tournament():
    """A student who once ran a tournament in the project's folder is still a player."""
    referee("tournament", "random", "depth:1", "--out", "mine")
    plays({"player.c": C, "tournament.json": shell("cat mine/tournament.json")})


def case_canvas_ninth_upload():
    """Canvas adds a UUID to a name once -1 to -7 are taken. That is undone too."""
    write(
        "class",
        {
            "ann_1_11_player.c": C,
            "bob_2_21_player.c": '#include "board.h"\n' + C,
            "bob_2_22_board-3f2b8c1e-7a4d-4e59-9b10-5c6d7e8f9a0b.h": "",
        },
    )
    got = marks("class", "--protocol", "board")
    assert got["ann"] == got["bob"], got


def case_blackboard():
    """The files of one Blackboard attempt are one player."""
    for user in ("u1", "u2"):
        attempt = f"Kalah_{user}_attempt_2025-03-01-10-11-12"
        write(
            "class",
            {
                f"{attempt}.txt": "a receipt",
                f"{attempt}_game.py": PYTHON_RUN,
                f"{attempt}_player.py": "import game\ngame.run()\n",
            },
        )
    got = marks("class", "--protocol", "board", "--build", "auto")
    assert len(got) == 2 and all(got.values()), got
