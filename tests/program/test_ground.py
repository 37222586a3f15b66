"""The ground from close by, and water, in both renderers."""
import numpy as np
from harness import Case

SIZE = "160x120"


def both(steps):
    return [f"view {view}; {step}" for view in ("roam", "voxel") for step in steps]


def grey(image):
    return image[..., :3].mean(-1)


def grain(image, axis=1):
    """The mean step from one pixel to the next."""
    return np.abs(np.diff(grey(image), axis=axis)).mean()


def correlation(a, b):
    return np.corrcoef(grey(a).ravel(), grey(b).ravel())[0, 1]


class Ground(Case):
    def pictures(self, *steps):
        """For each renderer, a picture after each step. The terrain is a plain with 20 m cells, and
        to the north of y = 0 a wall that rises at 84 degrees to a plateau."""
        rows = np.clip(200 * (16 - np.arange(33)), 0, 400) + 10
        np.repeat(rows[:, None], 33, axis=1).astype("<u2").tofile("step.raw")
        first, *others = both(steps)
        images = self.screenshots(f"load step.raw 33x33 cell=20; variance 0; fog off; {first}", *others, size=SIZE)
        return images[:len(steps)], images[len(steps):]

    def test_a_walker_sees_detail_that_the_sun_lights_and_a_ramp_leaves_out(self):
        down = "camera 0 -200 11.7 0 -70"
        roam, voxel = self.pictures(f"colour natural; sun 90 20; {down}", "sun 270 20", "camera 8 -200 11.7 0 -70", "colour height")
        for east, west, a_repeat_on, ramp in roam, voxel:
            self.assertGreater(grain(east), 2)
            self.assertLess(correlation(east, west), 0.8)
            self.assertLess(correlation(west, a_repeat_on), 0.8)
            self.assertLess(grain(ramp), 0.05)
        self.assertGreater(correlation(roam[0], voxel[0]), 0.9)

    def test_rock_does_not_stretch_down_a_cliff(self):
        for images in self.pictures("sun 150 30; camera 0 15 200 0 0", "camera 0 -100 200 0 0"):
            for image in images:
                self.assertGreater(grain(image, 0), max(1, 0.8 * grain(image, 1)))

    def test_water_has_ripples_the_sky_at_a_low_angle_and_a_glint(self):
        steps = "sea 30; sun 180 30; fov 10; camera 0 -50 35 180 -30", "camera 0 -250 35 0 -30", "camera -300 -160 35 90 -6"
        for glint, steep, grazing in self.pictures(*steps):
            self.assertGreater(grey(glint).mean(), grey(steep).mean() + 30)
            self.assertGreater(grey(grazing).mean(), grey(steep).mean() + 15)
            self.assertGreater(grain(glint, 0), 0.5)
