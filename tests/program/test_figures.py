"""Ramps, contours, sides and backgrounds in the pictures of both renderers."""
import numpy as np
from PIL import Image

from harness import LOAD, Case, differing, read_image


def read_rgba(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


class Figures(Case):
    def test_level_ground_has_the_exported_colour_and_a_drape_its_own(self):
        np.full((33, 33), 100, "<u2").tofile("flat.raw")
        Image.new("RGB", (4, 4), (200, 90, 40)).save("plain.png")
        pictures = self.screenshots(
            "colour height; contours 10; load flat.raw 33x33; camera 0 0 105 0 -90; export c.png map=colour",
            "view voxel", "texture plain.png; color natural; lighting off; fog off", "view roam")
        for picture, colour in zip(pictures, [read_image("c.png")[0, 0]] * 2 + [(200, 90, 40)] * 2):
            self.assertFalse(differing(picture, np.array(colour), by=2).any())

    def test_plain_shading_is_never_as_white_as_the_background(self):
        for picture in self.screenshots(f"{LOAD}; exaggerate 4; colour shade; fov 10; camera 0 0 5000 0 -90", "view voxel"):
            self.assertTrue(200 < picture.max() < 250, picture.max())

    def test_both_renderers_draw_the_same_contours(self):
        mesh, lined_mesh, lined_voxels, voxels = self.screenshots(
            f"{LOAD}; colour shade; frame 0 -90", "contours 50", "view voxel", "contours off")
        a, b = (mesh - lined_mesh)[..., 0].ravel(), (voxels - lined_voxels)[..., 0].ravel()
        self.assertGreater(np.count_nonzero(a > 30), 500)
        self.assertGreater(np.corrcoef(a, b)[0, 1], 0.9)

    def test_a_block_is_closed_framed_and_has_straight_alpha(self):
        y, x = np.mgrid[:65, :97]
        np.where(np.hypot(x - 48, 1.5 * (y - 32)) < 44, self.ground, np.nan).astype("<f4").tofile("disc.r32")
        start = "load disc.r32 97x65 cell=20,25; sea 500; sides on; frame 30 -30; background transparent"
        self.screenshots(start, "background white", "view voxel", "background transparent")
        for clear, white in ("0.png", "1.png"), ("3.png", "2.png"):
            picture = read_rgba(clear)
            alpha = picture[..., 3:] / 255
            self.assertFalse(differing(picture[..., :3] * alpha + 255 * (1 - alpha), read_image(white), by=2).any())
            self.assertGreater(np.count_nonzero((alpha > 0) & (alpha < 1)), 200)
            self.assertFalse(alpha[[0, -1]].any() or alpha[:, [0, -1]].any())
            for column in picture[:, 100:220, 3].T:
                rows = np.flatnonzero(column)
                self.assertTrue((column[rows[0] + 8:rows[-1] - 3] == 255).all())

    def test_a_short_colour_scale_has_two_ticks_or_more(self):
        np.linspace(360, 1840, 9).astype("<u2").tofile("ramp.raw")
        picture, = self.screenshots("load ramp.raw 3x3; colour height; legend on; background white; camera 0 0 9000 0 80",
                                    size="400x300")
        rows, columns = np.nonzero(np.ptp(picture, axis=2) > 20)
        beside_the_scale = picture[rows.min() - 4:rows.max() + 3, columns.max() + 4]
        self.assertGreaterEqual(np.count_nonzero(beside_the_scale[:, 0] < 128), 2)

    def test_the_legend_grows_with_the_picture(self):
        heights = []
        for size in "1920x1080", "2880x1620":
            picture, = self.screenshots(
                f"{LOAD}; colour height; legend on; background white; antialias off; camera 0 0 9000 0 80", size=size)
            heights.append(np.ptp(np.flatnonzero((picture < 128).any((1, 2)))))
        self.assertAlmostEqual(heights[1] / heights[0], 1.5, delta=0.02)
