"""Runs the talus program as a user would: headless, or in a real window under Xvfb."""
import contextlib
import json
import os
import pathlib
import queue
import subprocess
import sys
import tempfile
import threading
import time
import unittest

import numpy as np
from PIL import Image

ROOT = pathlib.Path(__file__).resolve().parents[2]
TALUS = os.environ["TALUS"]
PATIENCE = int(os.environ.get("TALUS_PATIENCE", 120))  # seconds; only a failing test waits this long
NO_DISPLAY = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
NO_DISPLAY["XDG_RUNTIME_DIR"] = "/nonexistent"

sys.path.insert(0, str(ROOT / "tests/tools"))
import check  # noqa: E402


def rolling_ground(width=97, rows=65):
    """Whole metres, with no symmetry, and a peak in the north-east."""
    y, x = np.mgrid[:rows, :width]
    peak = 300 * np.exp(-((x - 0.8 * width) ** 2 + (y - 0.2 * rows) ** 2) / 60)
    return np.rint(500 + 40 * np.sin(x / 7) * np.cos(y / 5) + x - y / 2 + peak).astype(np.float32)


LOAD = "load ground.raw 97x65 cell=20,25"


class Case(unittest.TestCase):
    """Each test starts in an empty folder, with ground.raw in it."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.ground = rolling_ground()
        self.ground.astype("<u2").tofile("ground.raw")

    def program(self):
        """What `Running` starts."""
        return [TALUS]

    def talus(self, *arguments, status=0, **environment):
        done = subprocess.run([TALUS, *arguments], capture_output=True, text=True, errors="replace",
                              env=NO_DISPLAY | environment, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def replies(self, commands, size="320x200"):
        return self.talus("--headless", "--size", size, "-c", commands).stdout.splitlines()

    def stats(self, commands):
        return json.loads(self.replies(commands + "; stats json")[-1])

    def refusal(self, commands):
        lines = self.talus("--headless", "-c", commands, status=1).stderr.splitlines()
        self.assertEqual(len(lines), 1, lines)
        return lines[0]

    def screenshots(self, *steps, size="320x200"):
        """A screenshot after each step's commands, all in one run."""
        self.replies("; ".join(f"{step}; screenshot {i}.png" for i, step in enumerate(steps)), size)
        return [read_image(f"{i}.png") for i in range(len(steps))]


def read_image(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def differing(a, b, by=8):
    return np.abs(a - b).max(-1) > by


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


def start_xvfb(add_cleanup):
    """The environment of a display of our own."""
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    add_cleanup(server.communicate)
    add_cleanup(server.terminate)
    return NO_DISPLAY | {"DISPLAY": ":" + server.stdout.readline().strip()}


class Running:
    """A talus that goes on while the test reads what it says."""

    def __init__(self, case, arguments, environment=NO_DISPLAY):
        self.process = subprocess.Popen([*case.program(), *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                        text=True, env=environment)
        self.lines = queue.Queue()
        reader = threading.Thread(target=lambda: [self.lines.put(line.rstrip()) for line in self.process.stdout])
        reader.start()
        for cleanup in self.process.stdout.close, reader.join, self.process.wait, self.process.kill:
            case.addCleanup(cleanup)

    def expect(self, text):
        """The next line with the text in it."""
        passed = []
        try:
            while text not in (line := self.lines.get(timeout=PATIENCE)):
                passed.append(line)
        except queue.Empty:
            raise AssertionError(f"no line had {text!r}: {passed}") from None
        return line

    def output_sizes(self):
        """Of the files that it has open in the working folder, and that have no name."""
        sizes = []
        for link in pathlib.Path(f"/proc/{self.process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):  # closed since it was listed
                path = os.readlink(link)
                if path.startswith(os.getcwd()) and path.endswith(" (deleted)"):
                    sizes.append(link.stat().st_size)
        return sizes


class WindowCase(Case):
    """Drives the real window with xdotool."""

    def setUp(self):
        super().setUp()
        self.display = self.start_display()

    def start_display(self):
        return start_xvfb(self.addCleanup)

    def x(self, *command, **more):
        return subprocess.run(command, env=self.display, check=True, text=True, timeout=PATIENCE,
                              **({"capture_output": True} if not more else more)).stdout

    def open(self, commands=LOAD):
        self.game = Running(self, ["--size", "400x300", "-c", f"{commands}; wait 2; help exit"], self.display)
        self.game.expect("Leave")
        self.window = self.x("xdotool", "search", "--name", "^Talus").split()[0]
        self.x("xdotool", "mousemove", "--window", self.window, "200", "150", "windowfocus", "--sync", self.window)

    def keys(self, *names):
        self.x("xdotool", "key", *names)

    def enter(self, text):
        self.x("xdotool", "type", "--delay", "2", text)
        self.keys("Return")

    def ask(self, text, answer):
        """Opens the console, runs the text, and closes it."""
        self.keys("grave")
        self.enter(text)
        self.keys("grave")
        return self.game.expect(answer)

    def state(self):
        return json.loads(self.ask("stats json", '{"width"'))

    def snap(self):
        self.keys("F12")
        return read_image(self.game.expect("saved").split()[1])

    def hold(self, key, seconds=0.3):
        self.x("xdotool", "keydown", key, "sleep", str(seconds), "keyup", key)
