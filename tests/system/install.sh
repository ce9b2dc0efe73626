#!/usr/bin/env bash
# Installs the programs in each documented way, and has each copy play a perfect game far from the source.
# All share one target folder, so the crates they need are built once.
# Nothing is optimised, since what is tried is the files and the linking that each way needs.
set -euo pipefail
cd "$(dirname "$0")/../.."

source tests/system/packages.bash
need_packages man-db

source tests/system/unoptimised.bash
passed=0
quickly=(--quiet --locked)

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

pass() {
    echo "ok: $1"
    passed=$((passed + 1))
}

# plays_perfectly BIN: MIN wins the usual start by 10, and no file is left behind.
plays_perfectly() {
    local elsewhere result
    elsewhere=$(mktemp -d -p "$scratch")
    result=$(env -i -C "$elsewhere" HOME="$elsewhere" PATH="$1" \
        referee 'player --style perfect' 'player --style perfect' --capture empty --json)
    [[ $result == *'"kalahs":[29,19]'* && $result == *'"reason":"score"'* ]] || fail "$1 played $result"
    rmdir "$elsewhere"
}

forget_own_build
prefix="$scratch/a prefix"
make --no-print-directory install PREFIX="$prefix"
plays_perfectly "$prefix/bin"
for page in player referee referee-serve; do
    [[ $(man -M "$prefix/share/man" "$page") == *SYNOPSIS* ]] || fail "no man page for $page"
done
for program in player referee; do
    [[ $("$prefix/bin/$program" --help) == *Examples:* ]] || fail "$program --help shows no examples"
    bash -c 'source "$1" && complete -p "$2"' - "$prefix/share/bash-completion/completions/$program" "$program" >/dev/null
    [[ -s $prefix/share/zsh/site-functions/_$program ]] || fail "no zsh completion for $program"
    [[ -s $prefix/share/fish/vendor_completions.d/$program.fish ]] || fail "no fish completion for $program"
done
pass "make install"

touch "$prefix/share/man/man1/player-of-another-package.1"
make --no-print-directory uninstall PREFIX="$prefix"
left=$(find "$prefix" -type f -printf '%f ')
[[ $left == "player-of-another-package.1 " ]] || fail "make uninstall left: $left"
pass "make uninstall"

make --no-print-directory install DESTDIR="$scratch/staged" PREFIX=/opt/kalah
[[ -x $scratch/staged/opt/kalah/bin/referee ]] || fail "DESTDIR is ignored"
pass "make install with DESTDIR"

for target in all install dist; do
    builds=$(make --dry-run "$target" CAPTURE=opposite | grep 'build --release')
    [[ $builds == *KALAH_DEFAULT_CAPTURE=opposite* ]] || fail "make $target ignores CAPTURE"
done
pass "CAPTURE reaches every build"

forget_own_build
cargo install "${quickly[@]}" --git "file://$PWD" --rev "$(git rev-parse HEAD)" --root "$scratch/from-git" kalah
plays_perfectly "$scratch/from-git/bin"
pass "cargo install from git"

cargo package --quiet --locked --allow-dirty --no-verify --target-dir "$scratch/packed"
mkdir "$scratch/source"
tar -xzf "$scratch"/packed/package/kalah-*.crate --strip-components 1 -C "$scratch/source"
[[ -f $scratch/source/LICENSE ]] || fail "the package has no licence"
[[ -z $(find "$scratch/source" -name node_modules) ]] || fail "the package holds node_modules"
forget_own_build
cargo install "${quickly[@]}" --path "$scratch/source" --root "$scratch/from-package"
rm -r "$scratch/source"
plays_perfectly "$scratch/from-package/bin"
pass "cargo install from the package"

cargo build "${quickly[@]}" --release --no-default-features
[[ $("$CARGO_TARGET_DIR/release/player" perft 2) == 35 ]] || fail "the player alone does not count moves"
pass "the player without the referee's crates"

# A program that uses the library is unoptimised too until it is released, and Rust gives a new thread 2 MiB of stack.
for board in '--stones 3' '--bowls 3 --stones 30 --budget 1' '--bowls 2 --stones 250 --budget 2' '--bowls 12 --stones 12 --budget 1'; do
    read -ra words <<<"$board"
    (ulimit -s 2048 && "$CARGO_TARGET_DIR/release/player" solve --no-book --threads 1 --vector portable "${words[@]}" >/dev/null) ||
        fail "solve $board overflows a small stack"
done
pass "an unoptimised search fits a thread's stack"

echo "install: $passed passed, 0 failed"
