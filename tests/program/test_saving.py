"""`save`: a script that brings the view back in another process."""
import json
import os
import pathlib
import shutil

import numpy as np
from PIL import Image

from harness import LOAD, Case, read_image

MEASURED = {"prepare_ms", "mesh_ms", "splits", "merges"}


class Saving(Case):
    def view(self, *arguments, then=""):
        """The figures and the picture."""
        done = self.talus("--headless", "--size", "160x100", *arguments, "-c", f"{then}\nscreenshot shot.png; path; stats json")
        *_, path, stats = done.stdout.splitlines()
        return {key: value for key, value in json.loads(stats).items() if key not in MEASURED} | {"path": path}, read_image("shot.png")

    def assert_same(self, first, second):
        self.assertEqual(first[0], second[0])
        np.testing.assert_array_equal(first[1], second[1])

    def other_settings(self):
        """Commands that give every setting with a choice of words its last word, and some numbers."""
        rows = [line.split() for line in self.replies("help") if line.startswith("  ")]
        settings = self.stats("unload")["settings"]
        return "; ".join(f"{name} {usage.split('|')[-1]}" for name, usage, *_ in rows
                         if name in settings and "|" in usage and usage[-1].islower()) + "; exaggerate 7; fov 20; sun 1 2"

    def test_everything_comes_back_over_any_session(self):
        Image.new("RGB", (8, 8), "green").save("green.png")
        Image.new("RGB", (8, 8), "brown").save("gone.png")
        Image.radial_gradient("L").convert("RGB").save("round.png")
        self.ground[30:33, 40:44] = 0
        self.ground.astype("<u2").tofile("ground.raw")
        saved = self.view("-c", f"""{LOAD} nodata=0; voids sea; sea 480; crater -150 20 90 -60; voids fill; exaggerate 3; dig
            exaggerate 1.1; texture gone.png; sprite scatter 9; sprite clear; texture green.png; sprite scatter 40
            texture round.png; sprite add 10 20 green.png 90; crater 0 0 300 100; mark 100 50 two words; sun 100.25 33
            path orbit 7; goto 200 100; path add 0.3; fov 50; freeze on; scale fov 1.23456789; variance 1.5; frame""",
                          then="save view.talus")
        os.remove("gone.png")
        self.assert_same(saved, self.view("view.talus", then="save again.talus"))
        self.assertEqual(pathlib.Path("again.talus").read_text(), pathlib.Path("view.talus").read_text())
        self.assert_same(saved, self.view("-c", f"generate 33; mark 0 0 x; path add; {self.other_settings()}; exec view.talus"))

    def test_every_setting_is_saved(self):
        saved = self.view("-c", f"generate 33 5 style=hills; {self.other_settings()}", then="save view.talus")
        self.assert_same(saved, self.view("view.talus"))

    def test_paths_work_from_anywhere_and_when_moved_with_or_without_the_data(self):
        os.makedirs("a[1]/views")
        os.makedirs("a[1]/data")
        os.rename("ground.raw", "a[1]/data/g[r]ound.raw")
        saved = self.view("-c", 'load "a[1]/data/g[r]ound.raw" 97x65 cell=20', then="save a[1]/views/view.talus")
        shutil.copy("a[1]/views/view.talus", "alone.talus")
        self.assert_same(saved, self.view("alone.talus"))
        os.rename("a[1]", "b*")
        os.symlink("b*/views/view.talus", "link.talus")
        self.assert_same(saved, self.view("link.talus"))
        self.assertIn("alone.talus, line", self.refusal("exec alone.talus"))

    def test_names_and_labels_stay_text(self):
        for name in 'a "b"; exit #\\n\n\r.raw', "~/cell=3.raw", "cell=3.raw":
            os.makedirs("~", exist_ok=True)
            np.arange(256, dtype="u1").tofile(name)
            labels = 'mark 0 0 ~"/a"; mark 1 1 "./b"; mark 2 2 """; exit #"; mark 3 3 ""; mark 4 4 a\\n'
            saved = self.view(name, "-c", labels, then="save view.talus")
            self.assert_same(saved, self.view("view.talus", then="save again.talus"))
            self.assertEqual(pathlib.Path("again.talus").read_text(), pathlib.Path("view.talus").read_text())

    def test_a_pattern_is_saved_as_the_files_that_it_matched(self):
        os.mkdir("tiles")
        for i in range(30):
            pathlib.Path(f"tiles/{i}.asc").write_text(f"ncols 2\nnrows 2\nxllcorner {2000 + 20 * i}\nyllcorner 5000\ncellsize 10\n{i} 1\n2 3\n")
        saved = self.stats('load "tiles/*.asc"; save view.talus')
        pathlib.Path("tiles/new.asc").write_text("no grid")
        self.assertEqual(self.stats("exec view.talus")["width"], saved["width"])
        self.assertEqual(saved["width"], 60)

    def test_version_1_keeps_its_meaning(self):
        os.mkdir("views")
        os.rename("ground.raw", "a\nb.raw")
        pathlib.Path("views/old.talus").write_bytes(
            b'\xef\xbb\xbfversion 1 "/gone/"\r\nload "./../a"\\n"b.raw" 97x65 cell=20,25\r\ncrater 0 0 50 10\r\n'
            b'camera 0 -500 900 0 -20; path add\r\ncamera 90 -400 800 340 -25; path add 2.5\r\n')
        self.assertEqual(self.replies("exec views/old.talus; height 0 0; path; camera")[-3:],
                         [f"{self.ground[32, 48] - 10:g}", "path: 2 key frames, 2.5 seconds", "90 -400 800 340 -25"])

    def test_a_newer_version_is_refused_before_anything_runs(self):
        pathlib.Path("new.talus").write_text("version 2 with more words\nsave ran.talus\n")
        self.assertIn("version 2 and needs a newer Talus", self.refusal("exec new.talus"))
        self.assertFalse(os.path.exists("ran.talus"))
        self.assertIn("must end in .talus", self.refusal("save view.txt"))
