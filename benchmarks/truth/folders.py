"""Where the labelled sets are: our own in the repository, the public ones where `--data` says."""

import argparse
from pathlib import Path

SETS = Path(__file__).parents[1] / "sets"


def data_folder(description: str | None, help: str = "the folder of public data sets") -> Path:
    """Read from the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help=help)
    folder: Path = parser.parse_args().data
    return folder
