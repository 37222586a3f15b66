"""The voids and sea settings, in pictures, queries and exports."""
import pathlib

import numpy as np
from harness import Case, check, differing

LOAD = "load voids.raw 97x65 cell=20,25 nodata=0; grid off"
FROM_ABOVE = "camera 0 0 2600 0 -90"


class Voids(Case):
    def setUp(self):
        super().setUp()
        self.ground[20:45, 35:62] = 0  # large, round the centre
        self.ground[10:12, 10:12] = 0  # small, round (-750, 537.5)
        self.ground.astype("<u2").tofile("voids.raw")

    def depths(self, commands):
        self.replies(f"{LOAD}; {commands}; depth d.pfm")
        return check.read_pfm("d.pfm")

    def test_both_renderers_leave_out_the_same_cells(self):
        for camera in FROM_ABOVE, "camera -200 -700 800 20 -22", "camera 0 0 450 60 10":
            roam, voxel = (self.depths(f"voids hole; variance 0; {camera}; view {view}") for view in ("roam", "voxel"))
            self.assertLess((np.isinf(roam) != np.isinf(voxel)).mean(), 0.005, camera)
        fill, auto, hole = (np.isinf(self.depths(f"{FROM_ABOVE}; voids {mode}")) for mode in ("fill", "auto", "hole"))
        self.assertTrue(auto[100, 160] and not fill[100, 160])
        self.assertTrue(20 < (hole & ~auto).sum() < 60)

    def test_lines_and_points_stay_out_of_holes(self):
        for mode in "wire", "point":
            image, = self.screenshots(f"{LOAD}; {FROM_ABOVE}; skybox off; render {mode}")
            drawn = differing(image, image[0, 0])
            self.assertTrue(drawn.any() and not drawn[80:120, 142:178].any(), mode)

    def test_only_hole_changes_rays_and_exports(self):
        for mode in "auto", "fill", "hole":
            replies = self.replies(f"voids {mode}; {LOAD}; export {mode}.glb error=2; ray 0 0 2000 0 0 -1")
            self.assertEqual(replies[-1] == "miss", mode == "hole")
        auto, fill, hole = (pathlib.Path(f"{mode}.glb").read_bytes() for mode in ("auto", "fill", "hole"))
        self.assertTrue(auto == fill != hole)

    def test_water_fills_the_view_where_the_ground_under_it_is_out_of_view(self):
        for settings in "queue fifo", "queue priority", "view voxel":
            depths = self.depths(f"voids sea; sea 1500; {settings}; camera 0 -300 1520 0 -35")
            self.assertTrue(np.isfinite(depths[20:]).all(), settings)
            self.assertAlmostEqual(depths[99:101, 160].mean(), 20 / np.sin(np.radians(35)), delta=0.1)

    def test_modes_come_back_as_they_were(self):
        for view in "roam", "voxel":
            first, sea, *_, last = self.screenshots(f"{LOAD}; {FROM_ABOVE}; view {view}", "voids sea; sea 480", "voids hole",
                                                    "sea off; voids fill", "sea auto; voids auto")
            self.assertGreater(sea[100, 160, 2], sea[100, 160, 0] + 40)
            np.testing.assert_array_equal(first, last)
