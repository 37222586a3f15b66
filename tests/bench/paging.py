#!/usr/bin/python3
"""The program's peak memory and first picture on a mosaic that bench_paging has made:

    tests/bench/paging.py build/release/talus FOLDER/mosaic_65537.vrt canyon_2049.tif

It builds an index in a temporary folder, and fails if a target is missed.
"""
import json
import os
import subprocess
import sys
import tempfile
import time

RUNS = 3
MOST_MEGABYTES, MOST_RATIO = 1500, 2


def run(talus: str, commands: str) -> tuple[float, float, list[str]]:
    """Milliseconds, the peak resident size in MB, and the replies."""
    start = time.perf_counter()
    with subprocess.Popen([talus, "--headless", "-c", commands], stdout=subprocess.PIPE, text=True) as process:
        replies = process.stdout.read().splitlines()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {commands}")
    return 1000 * (time.perf_counter() - start), usage.ru_maxrss / 1024, replies


def first_picture(talus: str, mosaic: str, canyon: str, scratch: str) -> bool:
    times = {mosaic: [], canyon: []}
    for _ in range(RUNS):
        for path, taken in times.items():
            taken.append(run(talus, f'memory 700; load "{path}"; screenshot {scratch}/first.png')[0])
    paged, resident = (min(taken) for taken in times.values())
    print(f"First picture: {paged:.0f} ms; the canyon's {resident:.0f} ms: {paged / resident:.2f} times as long")
    return paged <= MOST_RATIO * resident


def peak_memory(talus: str, mosaic: str, scratch: str) -> bool:
    """Indexing, and then both renderers on a part of the lap and near the ground at 12 places."""
    places = [f"goto {x} {y}; screenshot {scratch}/near.png" for x in range(-75000, 75001, 50000) for y in (-9e4, 0, 9e4)]
    commands = ["memory 700", f'load "{mosaic}"', "view split", "bench 20", *places, "stats json"]
    _, peak, replies = run(talus, "; ".join(commands))
    print(f"Peak resident memory: {peak:.0f} MB, of which terrain data {json.loads(replies[-1])['resident_mb']:.0f}")
    return peak <= MOST_MEGABYTES


def main(talus: str, mosaic: str, canyon: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        small = peak_memory(talus, mosaic, scratch)
        return first_picture(talus, mosaic, canyon, scratch) and small


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) != 4 else not main(*sys.argv[1:]))
