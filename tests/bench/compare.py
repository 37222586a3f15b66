#!/usr/bin/python3
"""Runs the benchmarks of two builds in turns, and prints each time's best in both.

  compare.py OLD_BUILD NEW_BUILD HEIGHTS.png --cell DX,DY [--rounds 5]
"""
import argparse
import json
import pathlib
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator

Times = Iterator[tuple[str, float]]


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def times_in_json(figures: dict, prefix: str = "") -> Times:
    for key, value in figures.items():
        if isinstance(value, dict):
            yield from times_in_json(value, f"{key} ")
        elif key == "ns" or key.endswith("_ms") and value > 0:
            yield prefix + key, value


def times_in_table(text: str) -> Times:
    for name, value in re.findall(r"^ *(\S.*?) {2,}(\d+\.\d+)", text, re.M):
        yield name, float(value)


def benchmarks(heights: str, cell: list[str], scratch: pathlib.Path) -> dict[str, Callable[[pathlib.Path], Times]]:
    def program(build: pathlib.Path, commands: str) -> str:
        return output(build / "talus", "--headless", "-c", f'load "{heights}" cell={",".join(cell)}; {commands}')

    def whole_commands(build: pathlib.Path) -> Times:
        for name, commands in ("to an STL", f"export {scratch}/a.stl error=20"), ("to a screenshot", f"screenshot {scratch}/a.png"):
            start = time.perf_counter()
            program(build, commands)
            yield name, 1000 * (time.perf_counter() - start)

    return {
        "bench_roam": lambda build: times_in_json(json.loads(output(build / "bench/bench_roam", heights, *cell, 20))),
        "bench_voxel": lambda build: times_in_table(output(build / "bench/bench_voxel", heights, *cell, 100)),
        "bench_look": lambda build: times_in_table(output(build / "bench/bench_look", heights)),
        "bench": lambda build: times_in_json(json.loads(program(build, "variance 20; pixelerror off; bench 60").splitlines()[-1])),
        "from the file": whole_commands,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("builds", nargs=2, type=pathlib.Path)
    parser.add_argument("heights")
    parser.add_argument("--cell", required=True, type=lambda text: text.split(","))
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    print(f"{'':56} {'old':>10} {'new':>10}  new/old")
    with tempfile.TemporaryDirectory() as folder:
        for title, run in benchmarks(args.heights, args.cell, pathlib.Path(folder)).items():
            samples: dict[str, tuple[list[float], list[float]]] = {}
            for _ in range(args.rounds):
                for side, build in enumerate(args.builds):
                    for name, value in run(build):
                        samples.setdefault(name, ([], []))[side].append(value)
            for name, (old, new) in samples.items():
                if old and new:
                    print(f"{title + ': ' + name:56} {min(old):10.3f} {min(new):10.3f}  {min(new) / min(old):7.2f}", flush=True)


if __name__ == "__main__":
    main()
