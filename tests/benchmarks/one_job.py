"""One tool through Python or the command line, in a process of its own. Prints time and peak."""

import json
import sys
import time

from .timing import peak_gb


def from_python(tool, source, options):
    import geoclust as gc
    from geoclust.tools.toolbox import TOOLS

    read = gc.read_wells
    given, job = (source, read) if tool == "read" else (read(source), TOOLS[tool].function)
    start = time.perf_counter()
    job(given, **options)
    return time.perf_counter() - start


def from_the_command_line(tool, source, options):
    """Whoever starts this process times it, so that start-up counts."""
    from geoclust.cli import main

    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    try:
        main([tool, source, "-o", "out.gpkg", *words])
    except SystemExit as stop:
        if stop.code:
            raise


if __name__ == "__main__":
    interface, tool, source, options = sys.argv[1:]
    job = from_python if interface == "python" else from_the_command_line
    print(json.dumps([job(tool, source, json.loads(options)), peak_gb()]))
