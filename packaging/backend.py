"""Builds the wheel for pip. Maturin packs either a module or programs, so the programs are handed to it as data."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

PROGRAMS = ["player", "referee"]
# Maturin looks for a folder that is named after the module.
DATA = Path("kalah._native.data")

build_sdist = maturin.build_sdist
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    """KALAH_PROGRAMS names a folder that has the programs already."""
    built = os.environ.get("KALAH_PROGRAMS")
    if not built:
        subprocess.run(["cargo", "build", "--release", "--locked", "--bins"], check=True)
        built = os.path.join(os.environ.get("CARGO_TARGET_DIR", "target"), "release")
    scripts = DATA / "scripts"
    scripts.mkdir(parents=True, exist_ok=True)
    try:
        for program in PROGRAMS:
            shutil.copy(Path(built, program), scripts)
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    finally:
        shutil.rmtree(DATA)
