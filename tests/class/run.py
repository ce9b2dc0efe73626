"""Runs the referee on made-up classes, as an instructor would: python3 -B tests/class/run.py BIN [FILE|CASE]...

BIN is the folder with both programs. A case is a function `case_*`, and runs in an empty folder of its own.
"""

import contextlib
import importlib
import os
import sys
import tempfile
import traceback
from unittest import mock

FILES = ["forms", "choices", "defaults", "search"]


def holds(case):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # The sandbox of root runs as nobody.
        os.chmod(folder, 0o755)
        os.mkdir("tmp")
        os.chmod("tmp", 0o1777)
        usual = {name: value for name, value in os.environ.items() if not name.startswith("KALAH_")}
        try:
            with mock.patch.dict(os.environ, usual | {"PATH": "/usr/bin:/bin", "TMPDIR": f"{folder}/tmp"}, clear=True):
                case()
            return True
        except Exception:
            traceback.print_exc(limit=-2, file=sys.stdout)
            return False


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    cases = [
        (file, name.removeprefix("case_"), case)
        for file in FILES
        for name, case in vars(importlib.import_module(file)).items()
        if name.startswith("case_")
    ]
    wanted = set(sys.argv[2:] or FILES)
    if unknown := wanted - {*FILES, *(name for _, name, _ in cases)}:
        sys.exit(f"no such file or case: {', '.join(sorted(unknown))}")
    cases, failed = [(name, case) for file, name, case in cases if wanted & {file, name}], []
    for name, case in cases:
        if holds(case):
            print(f"holds  {name}", flush=True)
        else:
            failed.append(name)
            print(f"FAILS  {name}: {case.__doc__}", flush=True)
    print(f"{len(cases) - len(failed)} of {len(cases)} cases hold")
    sys.exit(f"failed: {' '.join(failed)}" if failed else None)


main()
