#!/bin/bash
# A `manchester` player that sows its first hole that has stones, and copies what it reads to stderr.
# With `swap` it swaps as North; with a number it opens with that hole as South.
habit=${1:-}
while IFS=';' read -r kind action board turn; do
    echo "$kind;$action;$board;$turn" >&2
    if [[ $kind == START ]]; then
        side=$action
        [[ $side == North ]] || echo "MOVE;$((habit ? habit : 1))"
    elif [[ $action == SWAP ]]; then
        side=North habit=
    fi
    [[ $turn == YOU ]] || continue
    if [[ $side == North && $habit == swap ]]; then
        side=South habit=
        echo SWAP
        continue
    fi
    IFS=, read -ra counts <<<"$board"
    [[ $side == North ]] || counts=("${counts[@]:${#counts[@]}/2}")
    hole=0
    while ((counts[hole] == 0)); do hole=$((hole + 1)); done
    echo "MOVE;$((hole + 1))"
done
