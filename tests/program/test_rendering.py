"""What is drawn, headless: each setting changes the image as it should, and depths are true."""
import pathlib

import numpy as np
from harness import LOAD, Case, check, differing, read_image
from PIL import Image

CAMERA = (-200, -700, 1100, 20, -22)
SCENE = f"{LOAD}; camera " + " ".join(map(str, CAMERA))


class Rendering(Case):
    def ground_mask(self, commands=SCENE):
        self.replies(f"{commands}; depth mask.pfm")
        return np.isfinite(check.read_pfm("mask.pfm"))

    def test_each_switch_changes_its_own_part_and_comes_back(self):
        ground = self.ground_mask()
        for view in "roam", "voxel":
            names = "lighting", "texturing", "shadows", "fog", "skybox"
            steps = [f"{name} {state}" for name in names for state in ("off", "on")]
            plain, *rest = self.screenshots(f"{SCENE}; sun 250 12; view {view}", *steps)
            for name, off, on in zip(names, rest[::2], rest[1::2]):
                changed = differing(plain, off, 2)
                own = ~ground if name == "skybox" else ground
                self.assertGreater(changed[own].mean(), 0.1, (view, name))
                self.assertLess(changed[~own].mean(), 0.02, (view, name))
                np.testing.assert_array_equal(on, plain)

    def test_wire_and_points_cover_less_and_flat_faces_are_even(self):
        empty, fill, wire, point = self.screenshots("grid off; skybox off", f"{SCENE}; variance 20", "render wire", "render point")
        covered = [differing(image, empty).mean() for image in (fill, wire, point)]
        self.assertTrue(covered[0] > 1.5 * covered[1] > 2 * covered[2] > 0, covered)
        smooth, flat = self.screenshots(f"{SCENE}; variance 20; texturing off; fog off; shadows off", "shade flat")
        ground = self.ground_mask()[:, 1:]
        even = [(np.diff(image, axis=1) == 0).all(-1)[ground].mean() for image in (smooth, flat)]
        self.assertGreater(even[1], even[0] + 0.2)

    def test_grid_overlay_tints_and_the_frozen_frustum_show(self):
        for commands in ("grid on", "overlay on", "tint level", "tint error", "tint change", "antialias on", "sun 90 40",
                         "view diff", "exaggerate 1.2", "crater 0 0 300 150", "sprite scatter 300"):
            before, after = self.screenshots(SCENE, commands)
            self.assertGreater(differing(before, after).mean(), 0.001, commands)
        away = "camera 0 -3000 3000 0 -40"
        live, frozen = self.screenshots(f"{SCENE}; fov 25; {away}", f"{SCENE}; freeze on; {away}")
        self.assertGreater((frozen[..., 0] - frozen[..., 2] > 200).sum(), (live[..., 0] - live[..., 2] > 200).sum() + 50)

    def test_the_image_follows_edits_and_patches_as_if_made_afresh(self):
        changes = "crater 100 0 250 80", "camera -150 -650 1050 25 -22", "sun 100 30", "crater -300 200 150 -60"
        for settings in "queue priority; pixelerror 1; variance off", "view voxel", "tint level":
            start = f"{SCENE}; {settings}"
            stepwise = self.screenshots(start, *changes)[-1]
            self.assertLess(differing(stepwise, self.screenshots("; ".join((start, *changes)))[0], 0).mean(), 0.001, settings)

    def test_a_drape_has_north_at_its_top(self):
        quarters = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
        Image.fromarray(quarters.repeat(16, 0).repeat(16, 1)).save("drape.png")
        for view in "roam", "voxel":
            draped, automatic = self.screenshots(f"{LOAD}; view {view}; camera 0 0 2500 0 -90; lighting off; texture drape.png", "texture auto")
            np.testing.assert_array_equal(draped[60::80, 110::100][:2, :2] > 127, quarters > 127)
            self.assertGreater(differing(draped, automatic).mean(), 0.2)

    def test_sprites_stand_on_the_ground_and_hide_behind_hills(self):
        Image.new("RGB", (1, 1), (255, 0, 255)).save("flag.png")
        start = f"{LOAD}; lighting off; fog off; sprite add 590 700 flag.png 60"
        for view in "roam", "voxel":
            near, far, hidden, cleared = (
                (image == (255, 0, 255)).all(-1).sum() for image in self.screenshots(
                    f"{start}; view {view}; camera 590 1100 750 180 -10", "camera 590 1500 800 180 -10",
                    "camera 590 0 700 0 0", "camera 590 1100 750 180 -10; sprite clear"))
            self.assertTrue(3 * far < near < 5 * far, (near, far))
            self.assertEqual((hidden, cleared), (0, 0))

    def test_the_split_view_runs_on_across_the_wipe(self):
        roam, voxel, split = self.screenshots(f"{SCENE}; variance 0; texturing off", "view voxel", "view split")
        np.testing.assert_array_equal(split[40:, :158], roam[40:, :158])
        np.testing.assert_array_equal(split[40:, 162:], voxel[40:, 162:])
        for settings in "texturing on", "fov 12; camera 0 0 9000 0 -90":
            self.assertLess(np.abs(np.subtract(*self.screenshots(f"{SCENE}; variance 0; {settings}", "view voxel"))).mean(), 4)

    def test_any_shape_of_terrain_gets_a_first_view_of_its_ground(self):
        for commands in "generate 513x5", "generate 3x2000", f"{LOAD} zscale=40", f"{LOAD}; exaggerate 3", "generate 2":
            self.assertGreater(self.ground_mask(commands).mean(), 0.005, commands)

    def test_wrap_and_tilemaps_belong_to_the_voxel_view(self):
        pathlib.Path("world.txt").write_text("32\n0 1 2 0 1 2\n3 4 5 3 4 5\n0 1 2 0 1 2\n")
        for command in "voxelwrap on", "tilemap world.txt":
            self.assertIn("view voxel", self.replies(f"{SCENE}; {command}")[-1])
            plain, wider = self.screenshots(f"{SCENE}; view voxel", command)
            self.assertGreater(differing(plain, wider).mean(), 0.05)

    def test_depths_agree_with_a_ray_cast(self):
        def above(x, y):
            return float(self.replies(f"{LOAD}; height {x} {y}")[-1]) + 25

        cameras = [CAMERA, (0, 0, 1500, 0, -90), (310, -200, above(310, -200), 300, -5), (0, -9000, 4000, 0, -20)]
        for camera in cameras:
            for view, least in ("roam", 0.97), ("voxel", 0.93):
                self.replies(f"{LOAD}; view {view}; variance 0; maxcount off; camera {' '.join(map(str, camera))}; depth d.pfm")
                result = check.check_depth(self.ground, check.read_pfm("d.pfm"), (20, 25), camera)
                self.assertGreater(result["agreement"], least, (view, camera))

    def test_nothing_is_clipped_however_near_or_far(self):
        np.zeros((2, 2), np.uint8).tofile("flat.raw")
        for clip_control in "", "-GL_ARB_clip_control":
            for z, fov in (40, 60), (1e5, 1) if not clip_control else (3e4, 1):
                self.talus("--headless", "--size", "33x33", "-c", f"load flat.raw cell=1000; fov {fov}; camera 0 0 {z} 0 -90; depth d.pfm",
                           MESA_EXTENSION_OVERRIDE=clip_control)
                self.assertAlmostEqual(check.read_pfm("d.pfm")[16, 16] / z, 1, 3)
        self.replies("load flat.raw cell=1000; camera 0 0 0.5 0 -45; depth d.pfm")
        self.assertTrue(np.isfinite(check.read_pfm("d.pfm")).all())

    def test_the_far_end_of_a_long_map_is_as_steady_as_its_start(self):
        np.tile(self.ground[:33, :64], (1, 513))[:, :32769].astype("<u2").tofile("long.raw")
        depths = []
        for x in -16384 * 7.3 + 650.01, 16384 * 7.3 - 256 * 7.3 + 650.01:
            self.replies(f"load long.raw 32769x33 cell=7.3 zscale=0.05; variance 0; maxcount off; camera {x} 3 30 5 -40; depth d.pfm")
            depths.append(check.read_pfm("d.pfm"))
        self.assertGreater(np.isclose(*depths, rtol=2e-5).mean(), 0.99)

    def test_the_paths_for_a_graphics_card_draw_the_same_scene(self):
        """A card gets multisampling, anisotropic filtering, and only the indices that have changed."""
        def fly(settings, **environment):
            steps = "; ".join(f"camera {x} -900 1100 0 -30; screenshot a.png" for x in range(0, 90, 30))
            said = self.talus("--headless", "--size", "320x200", "-c", f"{LOAD}; variance 1; {settings}; {steps}; bench 1", **environment)
            return read_image("a.png"), said.stdout

        for settings in "queue fifo", "queue priority", "queue priority; tint level":
            card, said = fly(settings, force_gl_renderer="A Card")
            self.assertIn('"renderer": "A Card"', said)
            self.assertLess(differing(card, fly(settings + "; antialias on")[0], 24).mean(), 0.01, settings)
        self.assertGreater(differing(card, fly(settings + "; antialias off", force_gl_renderer="A Card")[0]).mean(), 0.005)

    def test_the_empty_scene_is_the_same_in_every_view(self):
        roam, *others = self.screenshots("view roam", "view voxel", "view split", "view diff")
        for other in others:
            np.testing.assert_array_equal(other, roam)

    def test_a_single_cell_takes_a_tint(self):
        np.array([0, 9, 4, 2], np.uint8).tofile("cell.raw")
        plain, tinted = self.screenshots("load cell.raw; queue priority", "tint level")
        self.assertGreater(differing(plain, tinted)[self.ground_mask("load cell.raw")].mean(), 0.99)

    def test_the_smallest_cases_draw(self):
        np.array([0, 9, 4, 2], np.uint8).tofile("cell.raw")
        steps = [f"view {view}" for view in ("voxel", "split", "diff", "roam")]
        for size, shape in ("1x1", (1, 1, 3)), ("64x3", (3, 64, 3)):
            for image in self.screenshots("overlay on; view split", "load cell.raw; tint error; queue priority; wait", *steps,
                                         f"{LOAD}; camera 0 0 0 0 30", *steps, size=size):
                self.assertEqual(image.shape, shape)
