"""What the cases in this folder share: small players, made-up downloads, and ways to run the referee."""

import io
import json
import pathlib
import shutil
import subprocess
import sys
import zipfile

BIN = pathlib.Path(sys.argv[1]).resolve()
COURSE = pathlib.Path(__file__).resolve().parents[1] / "course"
QUICK = ["--against", "random", "--grade", "--grade-games", 12, "--effort", 0.002]

# Players of the `board` protocol. Each sows its highest bowl, so all earn the same mark.
C = r"""#include <stdio.h>
int main(void) {
    int at[14], i;
    char side[4];
    for (;;) {
        for (i = 0; i < 14; i++) if (scanf("%d", at + i) != 1) return 0;
        if (scanf("%3s", side) != 1) return 0;
        for (i = side[1] == 'A' ? 12 : 5; !at[i];) i--;
        printf("%d\n", i);
        fflush(stdout);
    }
}
"""
PYTHON_RUN = """import sys
def run():
    for line in sys.stdin:
        *counts, side = line.split()
        first = 7 * (side == "MAX")
        print(max(b for b in range(first, first + 6) if counts[b] != "0"), flush=True)
"""
PYTHON = PYTHON_RUN + 'if __name__ == "__main__":\n    run()\n'


def java_main(first=""):
    return (
        """public static void main(String[] a) throws Exception { %s
        for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine();) {
            String[] at = in.nextLine().split(" ");
            int i = at[14].equals("MAX") ? 12 : 5;
            while (at[i].equals("0")) i--;
            System.out.println(i);
        } }"""
        % first
    )


def sample(*changes):
    """The course's sample player at depth 3, with each (old, new) made once."""
    text = (COURSE / "sampleplayer.c").read_text()
    for old, new in [("#define DEPTH 10", "#define DEPTH 3"), *changes]:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def needs(*tools):
    """Without its tools a case might hold for the wrong reason."""
    for tool in tools:
        assert shutil.which(tool), f"{tool} is not installed"


def write(folder, files):
    for name, data in files.items():
        path = pathlib.Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def shell(command):
    return subprocess.run(command, shell=True, check=True, capture_output=True).stdout


def referee(*words, under=(), **options):
    return subprocess.run(
        [*under, BIN / "referee", *map(str, words)], capture_output=True, text=True, timeout=400, **options
    )


def moodle(**students):
    """Writes the folder `class`, with Ann's plain submission beside the given ones."""
    for number, (name, files) in enumerate({"Ann": {"player.c": C}, **students}.items(), 1):
        write(f"class/{name}_{number}_assignsubmission_file", files)


def marks(*words, out="run"):
    """Each entrant's mark by name, or None for one that has none."""
    done = referee("tournament", *words, *QUICK, "--out", out, "--json")
    assert done.returncode == 0, f"status {done.returncode}: {done.stderr[-300:]}"
    rows = json.loads(done.stdout)["standings"]
    return {row["name"]: (row["grade"] or {}).get("mark") for row in rows if row["role"] == "entrant"}


def plays(files, may_be_held=False):
    """Bob's files earn what Ann's do. If they may be held, no mark at all is right too."""
    moodle(Bob=files)
    got = marks("class", "--protocol", "board")
    assert got["Ann"] and "Bob" in got and (got["Bob"] == got["Ann"] or may_be_held and got["Bob"] is None), got


def pages(out="run"):
    return "".join(page.read_text() for page in pathlib.Path(out).rglob("*.html"))
