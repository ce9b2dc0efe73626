#!/usr/bin/env bash
# Builds the wheel, and tries its programs and its module in a virtualenv far from the source and from Rust.
set -euo pipefail
cd "$(dirname "$0")/../.."

source tests/system/packages.bash
need_packages binutils bubblewrap python3-venv

source tests/system/unoptimised.bash
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# install NAME REQUIREMENT...: a fresh virtualenv.
install() {
    venv=$scratch/$1
    python3 -m venv "$venv"
    "$venv/bin/pip" install "${@:2}"
}

# inside COMMAND...: runs in the last virtualenv, with only the system's programs beside it.
inside() {
    env -i -C "$scratch" HOME="$scratch" PATH="$venv/bin:/usr/bin:/bin" "$@"
}

plays() {
    [[ $(inside referee 'player --style perfect' 'player --style perfect' --bowls 4 --stones 3 --json) == *'"kalahs":[16,8]'* ]]
    inside python -c 'import kalah; assert kalah.Solver().solve(kalah.Position.start(4, 3)).value == 8'
    echo "ok: $1"
}

# Only the module is optimised, since its tests solve the usual board.
make --no-print-directory dist
CARGO_TARGET_DIR=$usual_target CARGO_PROFILE_RELEASE_OPT_LEVEL=2 make --no-print-directory --old-file dist wheel
mv bin/wheel/kalah-*-abi3-manylinux*2014*.whl "$scratch"
install wheel "$(echo "$scratch"/*.whl)[openspiel]" numpy pytest mypy
for program in player referee; do
    linking=$(readelf --program-headers --dynamic "$venv/bin/$program")
    [[ $linking == *LOAD* && $linking != *INTERP* && $linking != *NEEDED* ]]
done
plays "the wheel has static programs and the module"

mkdir "$scratch/class"
for student in ann:0 bob:-1; do
    echo "import kalah; kalah.play(lambda position: position.legal_moves()[${student#*:}])" \
        >"$scratch/class/${student%:*}.py"
done
echo "import kalah; kalah.play(kalah.Player().choose)" >"$scratch/class/cy.py"
inside python -m zipfile --create submissions.zip class
inside referee tournament submissions.zip --grade --grade-games 12 --bowls 4 --stones 3 --out run >/dev/null
inside python - <<'END'
import json, subprocess
report = json.loads(subprocess.check_output(["referee", "report", "run", "--json"]))
marks = {row["name"].removesuffix(".py"): row["grade"]["mark"] for row in report["standings"]}
assert marks["ann"] > 0 and marks["bob"] > 0 and marks["cy"] == 0, marks
assert "closed to a program" in report["forfeits"][0]["detail"], report["forfeits"]
END
echo "ok: it marks a class"

inside pytest --quiet -p no:cacheprovider "$PWD/tests/python"
inside stubtest kalah._native

forget_own_build
install git "git+file://$PWD"
plays "pip install from git"

"$usual_target/wheel-tools/bin/maturin" sdist --out "$scratch" 2>/dev/null
forget_own_build
install sdist "$scratch"/kalah-*.tar.gz
plays "pip install from the source distribution"
