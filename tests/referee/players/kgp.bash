#!/bin/bash
# A `kgp` client whose last word is its first hole that has stones. Its argument names a habit.
habit=${1:-}
echo "stdout is no part of this protocol"
exec 3<>"/dev/tcp/$KGP_HOST/$KGP_PORT"
say() { printf '%s\r\n' "$@" >&3; }
while IFS=$' \r' read -r id command board _ <&3; do
    [[ $id != kgp || $habit == modeless ]] || say '1 set info:name "first"' '3 mode "freeplay"'
    [[ $command != ping ]] || say "@$id pong"
    [[ $command == state ]] || continue
    IFS='<,>' read -ra counts <<<"$board"
    hole=1
    while ((counts[hole + 3] == 0)); do hole=$((hole + 1)); done
    case $habit in
    unending) say "@$id move $hole" ;;
    illegal) say "@$id move 9" "@$id yield" ;;
    undecided) say "@$id yield" ;;
    junk) say "my move is $hole" ;;
    mute) ;;
    gone) exec 3>&- && sleep 20 ;;
    *) say "@$id move 99" "@$id move $hole" "@$id yield" "@$id move 99" ;;
    esac
done
