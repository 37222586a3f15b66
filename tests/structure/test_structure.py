"""The rules of doc/architecture.md, checked on the source and on the object files of a build."""
import graphlib
import json
import os
import pathlib
import re
import subprocess
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src"
BUILD = pathlib.Path(os.environ["TALUS_BUILD"])

BASE = {"math", "util", "platform"}
MAY_INCLUDE = {
    "platform": set(),
    "util": {"platform"},
    "math": {"util", "platform"},
    "terrain": BASE,
    "graphics/figure": BASE | {"terrain"},
    "graphics/roam": BASE | {"terrain"},
    "graphics/surface": BASE | {"terrain"},
    "graphics/voxel": BASE | {"terrain", "graphics/surface"},
    "graphics/navigation": BASE | {"terrain", "graphics/voxel"},
    "graphics": BASE,
    "input": BASE,
    "net": BASE,
    "game": BASE | {"graphics", "input", "net"},
    "main.c": BASE | {"game"},
    "version.c": set(),
}
SYSTEM_HEADERS = r"#include <(unistd|sys/.*|fcntl|pthread|threads|dlfcn|dirent|glob|spawn|poll|netdb|signal|locale|omp|windows)\.h>"
SYSTEM_CALLS = r"(?<![\w.>])(fopen|freopen|fseeko?|ftello?|remove|rename|realpath|getenv|setenv|system|popen|clock_gettime|nanosleep)\("


def part_of(name):
    return max((part for part in MAY_INCLUDE if (name + "/").startswith(part + "/")), key=len)


def sources():
    """Each file's name under src/, and its text without comments."""
    for path in sorted(SOURCE.rglob("*")):
        if path.suffix in (".c", ".h", ".inc"):
            yield str(path.relative_to(SOURCE)), re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)


def files_with(pattern, outside):
    return [f"{name}: {found[0]}" for name, text in sources()
            if not name.startswith(outside) and (found := re.search(pattern, text))]


def compile_commands():
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {str(path.relative_to(SOURCE)): entry for entry in entries
            if (path := pathlib.Path(entry["file"]).resolve()).is_relative_to(SOURCE)}


def symbols(entry):
    """The name, nm's letter and the section of each symbol in a source file's object."""
    path = pathlib.Path(entry["directory"], re.search(r" -o (\S+)", entry["command"])[1])
    listing = subprocess.run(["nm", "--format=sysv", path], capture_output=True, text=True, check=True).stdout
    rows = ([field.strip() for field in line.split("|")] for line in listing.splitlines() if "|" in line)
    return [(row[0], row[2], row[6]) for row in rows]


class Source(unittest.TestCase):
    def test_includes_point_down_and_the_program_sees_only_the_api(self):
        wrong = [f"{name} includes {header}" for name, text in sources()
                 for header in re.findall(r'#include "(?!talus/)(.*/.*)"', text)
                 if part_of(header) not in MAY_INCLUDE[part_of(name)] | {part_of(name)}]
        self.assertEqual(wrong, [])

    def test_the_public_folder_is_the_api(self):
        folder = ROOT / "include/talus"
        included = set()
        waiting = ["talus.h"]
        while waiting:
            included.add(name := waiting.pop())
            waiting += set(re.findall(r'#include "(?:talus/)?(.*)"', (folder / name).read_text())) - included
        self.assertEqual({path.name for path in folder.rglob("*")}, included)

    def test_only_platform_calls_the_system_or_starts_threads(self):
        for pattern in SYSTEM_HEADERS, SYSTEM_CALLS, r"#pragma omp (?!simd).*":
            self.assertEqual(files_with(pattern, outside="platform/"), [])

    def test_only_terrain_reads_heights_without_a_view(self):
        self.assertEqual(files_with(r"terrain->(heights|voids)\b", outside="terrain/"), [])

    def test_only_the_passes_call_opengl(self):
        self.assertEqual(files_with(r"\bgl[A-Z]\w+\(", outside="graphics/gl/"), [])


class Objects(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.commands = compile_commands()
        cls.symbols = {name: symbols(entry) for name, entry in cls.commands.items()}

    def test_no_files_call_each_other(self):
        homes = {symbol: name for name, rows in self.symbols.items() for symbol, letter, _ in rows if letter in "TDRB"}
        uses = {name: {homes[symbol] for symbol, letter, _ in rows if letter == "U" and symbol in homes}
                for name, rows in self.symbols.items()}
        self.assertTrue(uses["main.c"])
        graphlib.TopologicalSorter(uses).prepare()  # raises an error that lists the circle

    def test_there_are_no_mutable_globals(self):
        with_stb = {name for name, text in sources() if re.search(r"#define STB_\w+_IMPLEMENTATION", text)}  # not ours to mend
        found = [f"{name}: {symbol}" for name, rows in self.symbols.items() for symbol, _, section in rows
                 if name not in with_stb and re.fullmatch(r"\.(bss|data)(\.rel)?(\.local)?", section) and not symbol.startswith(".")]
        self.assertEqual(found, [])
