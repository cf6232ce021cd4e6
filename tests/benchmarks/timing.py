"""How a job is timed and its memory measured."""

import re
import time
from pathlib import Path


def seconds(job):
    """The best of two to five runs, within about five seconds; one run if it is past twenty."""
    times = []
    while sum(times) < (20 if len(times) < 2 else 5) and len(times) < 5:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_gb():
    """Of this process, on Linux. getrusage would count the peak of the one that started it."""
    status = Path("/proc/self/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(found[1]) * 1024 / 1e9 if found else float("nan")
