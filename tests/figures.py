"""Independent figures, and the data that they were computed from."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
VETERAN = ROOT / "app" / "shelf_workshop" / "demo" / "veteran.csv"
DATASETS = {"veteran": VETERAN, "weighted_sim": ROOT / "tests" / "reference" / "weighted_sim.csv"}

# TSD 26, as L, Q1, M, Q3, U in percent.
TABLE_1 = {"A": (0, 8, 10, 12, 20), "B": (8, 10, 11, 12, 15), "C": (7, 10, 12, 20, 30)}
APPENDIX_C1 = {
    "A": (3, 8, 10, 12, 15),
    "B": (5, 10, 12, 15, 20),
    "C": (8, 12, 15, 18, 25),
    "D": (10, 17, 20, 23, 30),
}


def reference(name):
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())


def real_file(name):
    """A public file that is not ours to redistribute, from a folder beside the checkout."""
    path = Path(os.environ.get("REAL_FILES", ROOT.parent / "shared" / "files")) / name
    if not path.exists():
        pytest.skip(f"{name} is not here: set REAL_FILES to the folder that holds it.")
    return path
