"""talus.exe from the zip, under Wine, beside the Linux program that TALUS names. It needs a display."""
import os
import pathlib
import shutil
import subprocess
import tempfile
import zipfile

import numpy as np
from PIL import Image

from harness import LOAD, PATIENCE, WindowCase, differing, read_image

BUILD = pathlib.Path(os.environ["TALUS_WINDOWS_BUILD"])
UNPACKED = tempfile.TemporaryDirectory()


def setUpModule():
    with zipfile.ZipFile(next(BUILD.glob("talus-*.zip"))) as archive:
        archive.extractall(UNPACKED.name)


def tearDownModule():
    UNPACKED.cleanup()


def on_drive(path):
    return "Z:" + os.path.abspath(path).replace("/", "\\")


class Windows(WindowCase):
    def start_display(self):
        return dict(os.environ)  # Wine keeps to the display that it started on

    def program(self):
        return ["wine", str(next(pathlib.Path(UNPACKED.name).glob("*/talus.exe")))]

    def exe(self, commands, status=0, **environment):
        done = subprocess.run([*self.program(), "--headless", "--size", "320x200", "-c", commands], text=True,
                              capture_output=True, env=self.display | environment, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def test_meshes_and_replies_equal_those_on_linux(self):
        commands = "; ".join([
            LOAD, "export {0}/roam.ply error=2", "export {0}/tin.stl method=tin error=2",
            "export {0}/heights.r32", "camera 0 -900 1200 10 -30", "variance 3", "queue priority", "pixelerror 2",
            "height 3.5 7", "generate 129 4", "export {0}/generated.ply error=3"])
        os.mkdir("linux")
        os.mkdir("windows")
        expected, replies = self.replies(commands.format("linux")), self.exe(commands.format("windows"))
        self.assertEqual(replies.replace("windows/", "linux/").splitlines(), expected)
        for name in "roam.ply", "tin.stl", "heights.r32", "generated.ply":
            self.assertEqual(pathlib.Path("windows", name).read_bytes(), pathlib.Path("linux", name).read_bytes(), name)

    def test_pictures_match_those_on_linux(self):
        steps = f"{LOAD}; view roam", "view voxel"
        self.exe("; ".join(f"{step}; screenshot w{i}.png" for i, step in enumerate(steps)))
        for i, expected in enumerate(self.screenshots(*steps)):
            self.assertLess(differing(read_image(f"w{i}.png"), expected).mean(), 0.002, steps[i])

    def test_paths_have_any_letters_drives_and_backslashes(self):
        os.mkdir("nörd 山")
        Image.fromarray(self.ground.astype(np.uint16)).save("nörd 山/höhe.png")
        folder = on_drive("nörd 山")
        view = self.exe(f'load "{folder}\\h*.PNG" cell=20; camera 0 0 900 10 -20; save "{folder}\\Ж.talus"; '
                        f'export "{folder}\\new.exr"; load "{folder}\\new.exr" cell=20 paged=off; height 30 40')
        self.assertEqual(sorted(os.listdir("nörd 山")), ["höhe.png", "new.exr", "Ж.talus"])
        os.rename("nörd 山", "moved")
        again = self.exe("exec moved\\Ж.talus; height 30 40")
        self.assertEqual(again.splitlines()[-1], view.splitlines()[-1])
        self.assertIn("nörd.png: No such file", self.exe("load C:\\nörd.png", status=1))

    def test_what_is_missing_is_named(self):
        pathlib.Path("a.tif").write_bytes(b"II*\0" + bytes(99))
        self.assertRegex(self.exe("load a.tif", status=1), "a.tif: needs GDAL.*OSGeo4W")
        os.makedirs("conda/Library/bin")
        shutil.copy(BUILD / "tests/windows/gdal310.dll", "conda/Library/bin")
        self.assertIn("needs GDAL 3, and gdal has no", self.exe("load a.tif", status=1, CONDA_PREFIX=on_drive("conda")))
        self.assertIn("needs ENet", self.exe(f"{LOAD}; host", status=1))

    def test_a_film_goes_through_ffmpeg(self):
        film = f"{LOAD}; path orbit 1; record a.mp4 fps=3"
        self.assertIn("needs the program ffmpeg", self.exe(film, status=1))
        self.exe(f"{film}; record frames fps=3", WINEPATH=on_drive(BUILD / "tests/windows"))
        frames = [read_image(path) for path in sorted(pathlib.Path("frames").iterdir())]
        np.testing.assert_array_equal(np.fromfile("a.mp4", np.uint8).reshape(-1, 200, 320, 3), frames)

    def test_typing_and_flying_in_the_window(self):
        os.mkdir("nörd")
        os.rename("ground.raw", "nörd/ground.raw")
        self.open("unload")
        self.ask(f"load {on_drive('.')}\\n\tgr\t97x65 cell=20,25; speed 200; camera 0 -900 1500 0 -30",
                 "cells of 20 by 25")
        self.hold("w")
        self.keys("r")
        state = self.state()
        self.assertGreater(state["camera"][1], -900)
        self.assertEqual(state["settings"]["render"], "wire")
        self.assertGreater(self.snap().std(), 10)
        self.keys("Escape")
        self.assertEqual(self.game.process.wait(PATIENCE), 0)
