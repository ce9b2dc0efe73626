"""Checks that each part imports only the parts above it, and that no files import each other in a circle."""

import graphlib
import re
import sys
from pathlib import Path

# From the top down, as in docs/architecture.md.
LAYOUTS = {
    "src": "support system rules protocol eval tables search book opponent train engine cli",
    "referee": "support stats process submission seat game analysis tournament report check tune terminal web commands",
}


def expand(tree):
    """The paths of a `use` tree, each with the name that it binds."""
    while match := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        inner = ",".join(match[1] + item.strip() for item in match[2].split(",") if item.strip())
        tree = tree[: match.start()] + inner + tree[match.end() :]
    for item in tree.split(","):
        path, _, alias = item.strip().partition(" as ")
        path = path.removesuffix("::self").split("::")
        yield path, alias or path[-1]


def check(root, parts):
    sources = {}
    for file in Path(root).rglob("*.rs"):
        module = tuple(part for part in file.relative_to(root).with_suffix("").parts if part != "mod")
        if module not in [("main",), ("lib",)] and module[-1] not in ["tests", "testing"]:
            sources[module] = re.sub(r"//.*", "", re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", file.read_text())[0])

    def absolute(module, path):
        if path[0] == "crate":
            return tuple(path[1:])
        if path[0] == "super":
            return absolute(module[:-1], ["self", *path[1:]] if path[1:2] != ["super"] else path[1:])
        if path[0] == "self":
            return (*module, *path[1:])
        return (*module, *path) if (*module, path[0]) in sources else ()

    exports, imports = {}, {module: [] for module in sources}
    for module, text in sources.items():
        for public, tree in re.findall(r"^\s*(pub\S*(?: [\w:]+\))? )?use ([^;]+);", text, re.M):
            for path, name in expand(tree):
                if public:
                    exports[(*module, name)] = absolute(module, path)
                imports[module].append((absolute(module, path), bool(public)))
        code = re.sub(r"\buse [^;]+;|pub\(in [^)]*\)", "", text)
        for path in re.findall(r"\b(?:crate|super)(?:::\w+)+", code):
            imports[module].append((absolute(module, path.split("::")), False))

    def home(path):
        """The file that defines what a path names, past any re-exports."""
        module = next((path[:end] for end in range(len(path), 0, -1) if path[:end] in sources), None)
        named = module and path[: len(module) + 1]
        return home(exports[named]) if named != module and named in exports else module

    faults, graph = [], {}
    for module, paths in imports.items():
        graph[module] = {home(path) for path, is_export in paths if not is_export} - {None, module}
        for used in {path[0] for path, _ in paths if path and path[0] in parts}:
            if parts.index(used) > parts.index(module[0]):
                faults.append(f"{root}/{'/'.join(module)} imports {used}, which lies below it")
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        faults.append(f"a circle in {root}: " + " <- ".join("/".join(module) for module in error.args[1]))
    faults += [f"{root}/{'/'.join(module)} uses #[path]" for module, text in sources.items() if "#[path" in text]
    print(f"layout: {len(sources)} files of {root}, {sum(map(len, graph.values()))} imports, {len(faults)} faults")
    return faults


found = [fault for root, parts in LAYOUTS.items() for fault in check(root, parts.split())]
sys.exit("\n".join(found) or None)
