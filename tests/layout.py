"""Checks that each part imports only the parts above it."""

import re
import sys
from pathlib import Path

# From the top down, as in docs/architecture.md.
LAYOUTS = {
    "src": "support system rules protocol board eval tables search book opponent train engine input cli",
    "referee": "support stats process player session game entry build analysis check tournament report tune terminal web "
    "commands",
}


def imported_parts(text):
    """The first name of each path from `crate`, those in a `use crate::{...}` too."""
    text = re.sub(r"//.*|pub\(in [^)]*\)", "", text)
    names = set(re.findall(r"\bcrate::(\w+)", text))
    for tree in re.findall(r"\bcrate::\{([^;]*)\};", text):
        while (flat := re.sub(r"\{[^{}]*\}", "", tree)) != tree:
            tree = flat
        names |= {path.strip().split("::")[0] for path in tree.split(",")}
    return names


def check(root, parts):
    faults, files = [], [file for file in Path(root).rglob("*.rs") if file.name not in ["main.rs", "lib.rs"]]
    for file in files:
        part = file.relative_to(root).with_suffix("").parts[0]
        text = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", file.read_text())[0]
        if part not in parts:
            faults.append(f"{file} lies in no part")
        elif file.stem not in ["tests", "testing"]:
            below = imported_parts(text) & set(parts[parts.index(part) + 1 :])
            faults += [f"{file} imports {used}, which lies below it" for used in sorted(below)]
        if "#[path" in text:
            faults.append(f"{file} uses #[path]")
    print(f"layout: {len(files)} files of {root}, {len(faults)} faults")
    return faults


found = [fault for root, parts in LAYOUTS.items() for fault in check(root, parts.split())]
sys.exit("\n".join(found) or None)
