#!/bin/bash
# A `board` player that sows its first bowl that has stones. It fails if it is given MIN or MAX.
(($# == 0)) || exit 9
while read -ra words; do
    bowl=0
    [[ ${words[-1]} == MIN ]] || bowl=$((${#words[@]} / 2))
    while ((words[bowl] == 0)); do bowl=$((bowl + 1)); done
    echo "$bowl"
done
