#!/usr/bin/env bash
# Runs the player's aarch64 build under qemu-user against this machine's build, and compiles both programs for macOS.
set -euo pipefail
cd "$(dirname "$0")/../.."

source tests/system/packages.bash
need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# cross COMMAND TRIPLE ARGUMENT...: cargo for another system. Where rustup cannot add that system's standard library,
# cargo builds it from conda-forge's copy of the source.
cross() {
    local cargo=("${CARGO:-cargo}" "$1" --quiet --locked --target "$2" "${@:3}") version source
    if timeout 60 rustup target add "$2" 2>/dev/null; then
        "${cargo[@]}"
        return
    fi
    version=$(rustc -vV | sed -n 's/^release: //p')
    source=$target/rust-src-$version
    [[ -d $source ]] || micromamba create --quiet --yes --no-deps --prefix "$source" -c conda-forge "rust-src=$version"
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source/lib/rustlib/src/rust/library "${cargo[@]}" -Zbuild-std
}

"${CARGO:-cargo}" build --quiet --locked --bins
here=$target/debug/player
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
cross build aarch64-unknown-linux-gnu --no-default-features
arm=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$target/aarch64-unknown-linux-gnu/debug/player")

# alike ARGUMENT...: NEON gives the answer and the node count of this machine's instructions.
alike() {
    diff <("$here" "$@" --threads 1 --json | sed 's/,"cpu":[^,}]*//') \
        <("${arm[@]}" "$@" --threads 1 --json --vector neon | sed 's/,"cpu":[^,}]*//') >&2
    echo "ok: $*"
}

for size in 'empty 6 14' 'opposite 6 13' 'empty 3 24' 'opposite 8 10'; do
    read -r capture bowls stones <<<"$size"
    table=(--capture "$capture" --bowls "$bowls" --up-to "$stones")
    "$here" tables "$scratch/here" "${table[@]}" >/dev/null 2>&1
    "${arm[@]}" tables "$scratch/arm" "${table[@]}" --vector neon >/dev/null 2>&1
done
[[ $(find "$scratch/arm" -type f | wc -l) == 4 ]]
diff --recursive "$scratch/here" "$scratch/arm"
echo "ok: the same endgame tables"

nodes=$("${arm[@]}" bench | sed -n 1p)
[[ $nodes == *' nodes' && $nodes == $("$here" bench | sed -n 1p) ]]
echo "ok: the bench takes $nodes"
alike solve --bowls 6 --stones 6 --depth 8
alike solve --bowls 12 --stones 12 --depth 4

cross check aarch64-apple-darwin
echo "ok: both programs compile for macOS"
