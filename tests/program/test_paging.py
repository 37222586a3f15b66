"""Paged terrain, against the same terrain in memory."""
import os

import numpy as np
from harness import Case, rolling_ground

WIDTH, ROWS = 1201, 301  # too wide for the overview to have every sample
LOAD = f"load wide.raw {WIDTH}x{ROWS} cell=20,25 nodata=0"
PAGED = LOAD + " paged=on"


class PagedCase(Case):
    def setUp(self):
        super().setUp()
        self.ground = rolling_ground(WIDTH, ROWS) + np.random.default_rng(1).integers(0, 9, (ROWS, WIDTH))
        self.ground[100:140, 590:601] = 0
        self.ground.astype("<u2").tofile("wide.raw")

    def talus(self, *arguments, **named):
        return super().talus(*arguments, **{"XDG_CACHE_HOME": os.path.abspath("cache")} | named)

    def both(self, commands):
        """The replies on resident terrain and on paged, without those to `load`."""
        said = [self.replies(f"{load}; fov; {commands}") for load in (LOAD, PAGED)]
        return [lines[lines.index("60") + 1:] for lines in said]


def numbers(lines):
    return [float(word) for line in lines for word in line.replace(",", " ").replace("}", " ").split() if word[-1].isdigit()]


class Loading(PagedCase):
    def test_what_does_not_fit_is_paged(self):
        self.assertEqual([self.stats(f"memory 16; {LOAD}")[key] for key in ("paged", "pending")], [False, 0])
        np.tile(self.ground, (6, 1)).astype("<u2").tofile("large.raw")
        stats = self.stats(f"memory 16; load large.raw {WIDTH}x{6 * ROWS} cell=3")
        self.assertEqual([stats[key] for key in ("paged", "pending", "width", "cell_x")], [True, 0, WIDTH, 3])
        self.assertTrue(0 < stats["resident_mb"] <= 16, stats)

    def test_the_index_is_built_once_and_need_not_be_stored(self):
        self.assertIn("built its index", "".join(self.replies(PAGED)))
        self.assertNotIn("index", "".join(self.replies(PAGED)))
        done = self.talus("--headless", "-c", PAGED + "; height 2000 0", XDG_CACHE_HOME=os.path.abspath("wide.raw"))
        self.assertRegex(done.stderr, "index cannot be stored.*wide.raw")
        self.assertEqual(float(done.stdout.split()[-1]), self.ground[150, 700])

    def test_edits_and_matches_are_refused(self):
        for command in "crater 0 0 50 5", "dig", "host 0":
            self.assertIn("paged", self.refusal(f"{PAGED}; {command}"))


class Queries(PagedCase):
    def test_they_use_every_sample(self):
        resident, paged = self.both(
            "exaggerate 2; height 4321 -987; probe -5555 1234; ray -9000 100 6000 1 0.1 -0.4; measure 900 -3000 11000 3000;"
            "camera 7001 801 9000 0 0; walk on; camera; walk off; voids sea; sea 20; height -100 800; voids hole; ray -100 800 9000 0 0 -1")
        self.assertEqual(paged[-2:], ["40", "miss"])
        np.testing.assert_allclose(numbers(paged), numbers(resident), 1e-7, 1e-6)

    def test_cameras_go_by_the_true_ground(self):
        resident, paged = self.both("camera 0 0 0 30 0; goto 3010 -1010; camera; path orbit 4; play; camera")
        np.testing.assert_allclose(numbers(paged), numbers(resident), 1e-6, 1e-3)

    def test_a_saved_view_is_paged_again(self):
        self.replies(f"memory 50; {PAGED}; save view.talus")
        stats = self.stats("exec view.talus")
        self.assertEqual([stats["paged"], stats["settings"]["memory"]], [True, 50])
