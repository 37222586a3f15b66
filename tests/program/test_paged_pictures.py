"""Pictures of paged terrain, of large imagery and of curvature."""
import numpy as np
from harness import check, differing
from PIL import Image

import test_paging
from test_paging import LOAD, PAGED

RADIUS = 6371008.8


class Pictures(test_paging.PagedCase):
    def test_they_are_those_of_resident_terrain(self):
        steps = ["grid off; curvature off; colour height; sun 250 9; camera -100 -1200 3500 0 -50", "voids sea; sea 1000; exaggerate 1.5"]
        resident, paged = (self.screenshots(f"{load}; {steps[0]}", *steps[1:]) for load in (LOAD, PAGED))
        for a, b in zip(resident, paged):
            self.assertLess(differing(a, b, 12).mean(), 0.02)
        self.assertGreater(differing(*paged).mean(), 0.2)

    def test_a_hole_of_one_sample_shows(self):
        self.ground[151, 301] = 0  # which the overview lacks
        self.ground.astype("<u2").tofile("wide.raw")
        self.replies(f"{PAGED}; voids hole; camera -5980 -25 1500 0 -90; depth d.pfm")
        missing = np.isinf(check.read_pfm("d.pfm"))
        self.assertTrue(missing[100, 160] and 50 < missing.sum() < 400, missing.sum())

    def test_imagery_keeps_its_pixels(self):
        """Stripes of two pixels, which the baked map of neither terrain can hold."""
        stripes = np.tile(np.array([0, 0, 255, 255], np.uint8), (3000, 2400))
        Image.fromarray(stripes[:8]).resize((9600, 1500), Image.NEAREST).save("stripes.png", compress_level=1)
        for load in LOAD, PAGED:
            views = f"{load}; grid off; texture stripes.png; lighting off; camera 3000 0 1300 0 -90", "view voxel", "voxelfilter off"
            for view, near in zip(views, self.screenshots(*views)):
                self.assertGreater(np.ptp(near[100, 100:220, 1]), 150, (load, view))


class Curvature(test_paging.PagedCase):
    def setUp(self):
        super().setUp()
        np.full((301, 1201), 100, "<u2").tofile("flat.raw")

    def test_the_horizon_lies_where_the_radius_puts_it(self):
        def horizon(commands):
            self.replies(f"load flat.raw 1201x301 cell=500 {commands}; fov 5; camera -290000 0 1100 90 0; depth d.pfm")
            return np.isinf(check.read_pfm("d.pfm")[:, 160]).sum() - 100

        pixels = 100 / np.tan(np.radians(2.5))
        for commands in "paged=on", "; curvature on":
            self.assertAlmostEqual(horizon(commands), pixels * np.sqrt(2 * 1000 / RADIUS), delta=1.5)
        for commands in "paged=on; curvature off", "":
            self.assertAlmostEqual(horizon(commands), pixels * 1000 / 590000, delta=1.5)

    def test_a_mark_sinks_with_the_ground_and_behind_the_horizon(self):
        view = "load flat.raw 1201x301 cell=500; curvature on; grid off; fov 5; camera 0 0 1100 90 0"
        bare, near, far = self.screenshots(view, "mark 60000 0 a", "mark clear; mark 250000 0 a")
        rows = np.nonzero(differing(bare, near)[:, 160])[0]
        expected = 100 + 100 / np.tan(np.radians(2.5)) * (1000 / 60000 + 60000 / (2 * RADIUS))
        self.assertAlmostEqual(rows.max(), expected + 3, delta=3)
        self.assertFalse(differing(bare, far).any())
