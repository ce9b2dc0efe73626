# shellcheck shell=bash
# Sourced by the scripts that try ways to install. Their release builds are not optimised, and so stay out of the
# checkout: it goes on in a clone of the last commit, in $scratch, with a target folder of their own.

usual_target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR=$usual_target/unoptimised CARGO_PROFILE_RELEASE_OPT_LEVEL=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git -c init.defaultBranch=main clone --quiet --config advice.detachedHead=false . "$scratch/checkout"
cd "$scratch/checkout" || exit

# Cargo goes by file times, and could take a build of other sources for the one that is asked for.
forget_own_build() {
    cargo clean --quiet --release --package kalah
}
