"""Put finished files in place of old ones, all of them or none."""

import re
from pathlib import Path

from .. import record
from ..errors import InputError
from ..language import _


def beside(path: Path, names: list[str], name: str) -> Path:
    """Where a file holds one layer, the second and later ones are named after the first."""
    # On Windows, a colon would put the layer in a hidden stream of another file.
    if name != names[0] and re.search(r'[<>:"/\\|?*]', name):
        raise InputError(_('"{name}" cannot be part of a file name. Rename the layer.', name=name))
    return path if name == names[0] else path.with_name(f"{path.stem}_{name}{path.suffix}")


def stale_tables(path: Path) -> list[Path]:
    """The files that geoclust wrote to describe this one, which go when it is replaced."""
    earlier = record.read_sidecar(record.sidecar_of(path)).get(record.KEY, record.new_record([]))
    files = (beside(path, [""], name) for name in earlier["tables"])
    return [file for file in files if record.sidecar_of(file).exists()]


def swap_in(scratch: Path, folder: Path, old: list[Path]) -> None:
    """The old files step aside first, so that one held open elsewhere leaves them all in place."""
    new = list(scratch.iterdir())
    (scratch / "old").mkdir()
    done = []
    try:
        for file in old:
            if file.exists():
                done.append((file.replace(scratch / "old" / file.name), file))
        for file in new:
            done.append((file.replace(folder / file.name), file))
    except OSError:
        for moved, home in reversed(done):
            moved.replace(home)
        raise
