#!/bin/bash
# A `bth` client that polls with no pause, and tries each hole in turn. Its argument names a habit.
habit=${1:-}
exec 3<>/dev/tcp/127.0.0.1/10101
ask() { printf '%s\n' "$1" >&3 && read -r reply <&3 && polls=$((polls + 1)); }
polls=0
[[ $habit != junk ]] || ask NEW
ask HELLO
me=${reply#HELLO }
while ask WINNER && ((reply < 0)) && ask PLAYER; do
    ((reply == me)) || continue
    ask BOARD
    hole=1
    while ask "MOVE $hole $me" && [[ $reply == ERROR* ]]; do
        [[ $habit == stubborn ]] || hole=$((hole + 1))
    done
done
echo "player $me heard of winner $reply in $polls lines"
