"""Latitudes and longitudes, measuring and the first view in the console, against GDAL's own programs."""
import json
import pathlib
import subprocess

import numpy as np

from harness import LOAD, Case, check, differing

MARS = "+R=3396190"
# A CRS, and the raster's transform: x, its steps along and down, y, and its steps.
MAPS = {
    "degrees": ("EPSG:4326", (-112.2, 0.002, 0, 36.2, 0, -0.002)),
    "utm": ("EPSG:32612", (230000, 30, 0, 4100000, 0, -30)),
    "feet": ("EPSG:2263", (983700, 100, 0, 200000, 0, -100)),
    "another datum": ("EPSG:27700", (210000, 50, 0, 775000, 0, -50)),
    "grads from Paris": ("EPSG:4807", (1, 0.001, 0, 50, 0, -0.001)),
    "rotated": ("EPSG:32612", (400000, 24, 18, 4000000, 18, -24)),
    "upside down": ("EPSG:32612", (400000, -30, 0, 4000000, 0, 30)),
    "0 to 360": ("EPSG:4326", (245, 0.01, 0, 25, 0, -0.01)),
    "date line": ("EPSG:4326", (179.5, 0.01, 0, -16, 0, -0.01)),
    "date line in utm": ("EPSG:32760", (780000, 1000, 0, 8200000, 0, -1000)),
    "date line in mercator": ("EPSG:3857", (20000000, 1000, 0, -1800000, 0, -1000)),
    "south pole": ("EPSG:3031", (-40000, 1000, 0, 30000, 0, -1000)),
    "north pole": ("EPSG:3413", (-40000, 1000, 0, 30000, 0, -1000)),
    "mars": (f"+proj=longlat {MARS}", (220, 0.1, 0, 22, 0, -0.1)),
    "mars projected": (f"+proj=eqc +lon_0=0 {MARS}", (10600000, 2000, 0, 1000000, 0, -2000)),
}


def run(*arguments, text=""):
    return subprocess.run(list(map(str, arguments)), input=text, capture_output=True, text=True, check=True).stdout


class Mapped(Case):
    def write_map(self, crs, transform, heights=None):
        heights = self.ground if heights is None else heights
        heights.astype("<f4").tofile("map.bin")
        pathlib.Path("map.vrt").write_text(
            f'<VRTDataset rasterXSize="{heights.shape[1]}" rasterYSize="{heights.shape[0]}"><SRS>{crs}</SRS>'
            f'<GeoTransform>{",".join(map(str, transform))}</GeoTransform>'
            '<VRTRasterBand dataType="Float32" subClass="VRTRawRasterBand">'
            '<SourceFilename relativeToVRT="1">map.bin</SourceFilename></VRTRasterBand></VRTDataset>')
        run("gdal_translate", "-q", "map.vrt", "map.tif")

    def degrees_of(self, crs, samples):
        """The latitude and longitude of each (column, row) of map.tif."""
        target = f"+proj=longlat {MARS}" if MARS in crs else "EPSG:4326"
        text = run("gdaltransform", "-t_srs", target, "-output_xy", "map.tif",
                   text="".join(f"{column + 0.5} {row + 0.5}\n" for column, row in samples))
        return np.array(text.split(), float).reshape(-1, 2)[:, ::-1]


class Coordinates(Mapped):
    def test_degrees_find_their_sample_and_lie_within_the_bounds(self):
        samples = [(1, 1), (95, 1), (1, 63), (95, 63), (77, 13), (30, 40)]
        for name, (crs, transform) in MAPS.items():
            with self.subTest(name):
                self.write_map(crs, transform)
                places = self.degrees_of(crs, samples)
                *heights, stats = self.replies(
                    "load map.tif; " + "".join(f"height @{lat},{lon}; " for lat, lon in places) + "stats json"
                )[-len(samples) - 1:]
                np.testing.assert_allclose(np.array(heights, float), [self.ground[r, c] for c, r in samples], atol=2e-3)
                west, south, east, north = json.loads(stats)["bounds"]
                self.assertTrue(all(south < lat < north for lat, _ in places))
                if "pole" in name:
                    self.assertEqual((west, east, max(-south, north)), (-180, 180, 90))
                else:
                    self.assertEqual(west > east, "date line" in name or name == "mars projected")
                    self.assertLess((east - west) % 360, 10)
                    self.assertTrue(all((lon - west) % 360 < (east - west) % 360 for _, lon in places))

    def test_stats_give_the_crs_and_the_bounds(self):
        self.write_map("EPSG:4326", (-1.875, 3.75, 0, 81.25, 0, -2.5))
        stats = self.stats("load map.tif")
        self.assertEqual((stats["crs"], stats["bounds"]), ("EPSG:4326", [-180, -80, 180, 80]))
        for commands in LOAD, "unload":
            stats = self.stats(commands)
            self.assertEqual((stats["crs"], stats["bounds"]), (None, None))

    def test_every_command_takes_degrees(self):
        self.write_map(*MAPS["degrees"])
        x, y = self.replies("load map.tif; camera @36.15,-112.1 0 0 0; camera")[-1].split()[:2]
        commands = "load map.tif; sprite add {0}; sprite add {0} 9; crater {0} 900 50; height {0}; ray {0} 900 0 0 -1"
        expected = np.array(" ".join(self.replies(commands.format(f"{x} {y}"))[-2:]).split(), float)
        for word in "@36.15,-112.1", "@36.15N,112.1W", "@36.15n,247.9e":
            np.testing.assert_allclose(np.array(" ".join(self.replies(commands.format(word))[-2:]).split(), float), expected)

    def test_mistakes_are_explained(self):
        self.assertIn("crs=", self.refusal(f"{LOAD}; height @36,-112"))
        self.assertIn("no terrain", self.refusal("camera @36,-112 0 0 0"))
        self.write_map(*MAPS["degrees"])
        for word in "@-112.1,36.1", "@36.1", "@36.1, -112.1", "@-36S,1", "@36E,112N", "@", "@,", "@nan,0", "@1,2,3":
            self.assertIn("is not @LAT,LON", self.refusal(f"load map.tif; height {word}"))
        self.assertIn("that is @36.1,112.1, and the terrain has latitudes from 36.071 to 36.199",
                      self.refusal("load map.tif; height @36.1,112.1"))
        self.assertIn("@36,1: No such file", self.refusal("load map.tif; sprite add 0 0 @36,1"))


class Measuring(Mapped):
    def answer(self, commands):
        return json.loads(self.replies(commands)[-1])

    def test_probe_agrees_with_gdal_and_is_never_exaggerated(self):
        self.write_map(*MAPS["another datum"])
        (lat, lon), = self.degrees_of("", [(70, 16)])
        probe = self.answer(f"load map.tif; exaggerate 5; probe @{lat},{lon}")
        run("gdaldem", "slope", "-q", "-alg", "ZevenbergenThorne", "map.tif", "slope.tif")
        height, slope = (float(run("gdallocationinfo", "-valonly", "-wgs84", path, lon, lat)) for path in ("map.tif", "slope.tif"))
        np.testing.assert_allclose([probe["lat"], probe["lon"]], [lat, lon], rtol=0, atol=2e-8)
        np.testing.assert_allclose([probe["height"], probe["slope"]], [height, slope], rtol=0, atol=0.01)
        self.assertIs(probe["void"], False)
        plain = self.answer(f"{LOAD}; probe 0 0")
        self.assertEqual((plain["lat"], plain["lon"], plain["height"]), (None, None, self.ground[32, 48]))

    def test_bearings_aspects_and_the_sun_are_from_true_north(self):
        """The ground falls along the grid's y axis, whose bearing is that from the centre to the next sample."""
        for name in "utm", "rotated", "another datum":
            crs, transform = MAPS[name]
            self.write_map(crs, transform, np.mgrid[:65, :97][0] * 5.0)
            (lat, lon), (lat2, lon2) = self.degrees_of(crs, [(48, 32), (48, 31)])
            prime_vertical_to_meridian = 1 + 0.00673949674 * np.cos(np.radians(lat)) ** 2
            north = np.degrees(np.arctan2((lon2 - lon) * np.cos(np.radians(lat)) * prime_vertical_to_meridian, lat2 - lat)) % 360
            self.assertGreater(min(north, 360 - north), 1)
            probe, line, sun = self.replies("load map.tif; probe 0 0; measure 0 0 0 50; sun 2025-06-21T15:00Z; sun")[-3:]
            self.assertAlmostEqual(json.loads(probe)["aspect"], north, delta=0.002)
            self.assertAlmostEqual(json.loads(line)["bearing"], north, delta=0.002)
            self.write_map("EPSG:4326", (lon - 0.0485, 0.001, 0, lat + 0.0325, 0, -0.001))
            true_sun = self.replies("load map.tif; sun 2025-06-21T17:00:00.0+02:00; sun")[-1]
            np.testing.assert_allclose(np.array(sun.split(), float), (np.array(true_sun.split(), float) - [north, 0]) % 360, atol=0.005)

    def test_geodesics_cross_a_pole_and_the_edge_of_a_global_map(self):
        self.write_map(*MAPS["south pole"])
        line = self.answer("load map.tif; measure @-89.8,10 @-89.8,-170")
        self.assertAlmostEqual(line["distance"], 0.4 * 111693.98, delta=0.1)
        self.assertAlmostEqual(line["bearing"], 180, delta=1e-5)
        self.write_map(f"+proj=longlat {MARS}", (-1.875, 3.75, 0, 81.25, 0, -2.5))
        line = self.answer("load map.tif; measure @0,-10 @0,10 p.csv")
        self.assertAlmostEqual(line["distance"], np.radians(20) * 3396190, delta=1e-3)
        self.assertLess(np.abs(np.genfromtxt("p.csv", delimiter=",", names=True)["lon"]).max(), 10.001)
        self.assertIn("only on the Earth", self.refusal("load map.tif; sun 2025-06-21T15:00Z"))

    def test_the_profile_goes_to_a_file_and_the_overlay(self):
        line = self.answer(f"{LOAD}; exaggerate 3; measure -960 500 960 500 p.csv")
        rows = np.genfromtxt("p.csv", delimiter=",", names=True)
        np.testing.assert_array_equal([rows["distance"], rows["height"]], [20 * np.arange(97), self.ground[12]])
        self.assertEqual((line["distance"], line["bearing"], line["visible"]), (1920, 90, False))
        self.assertAlmostEqual(line["ground_distance"], np.hypot(20, np.diff(self.ground[12]).astype(float)).sum(), 6)
        self.assertEqual(self.answer(f"{LOAD}; measure 1 2 1 2")["ground_distance"], 0)
        self.assertIn(".csv", self.refusal(f"{LOAD}; measure 0 0 1 1 ground.raw"))
        np.savetxt("grid.csv", self.ground, "%g", ",")
        before = pathlib.Path("grid.csv").read_bytes()
        self.assertIn("grid.csv", self.refusal("load grid.csv; measure 0 0 1 1 ./grid.csv"))
        self.assertEqual(pathlib.Path("grid.csv").read_bytes(), before)
        steps = f"{LOAD}; overlay on", "measure -960 500 960 500", "crater -300 500 200 -900", "measure clear"
        without, chart, edited, cleared = (image[-100:-20, 100:-30] for image in self.screenshots(*steps, size="640x720"))
        for a, b, least in (without, chart, 0.9), (chart, edited, 0.05), (edited, cleared, 0.9):
            self.assertGreater(differing(a, b).mean(), least)

    def test_the_chart_keeps_clear_of_the_statistics(self):
        sky = f"{LOAD}; overlay on; camera 0 0 9000 0 60; stats"
        without, chart = self.screenshots(sky, "measure -960 500 960 500", size="1000x300")
        np.testing.assert_array_equal(without[160:, :390], chart[160:, :390])
        self.assertGreater(differing(without, chart)[180:280, 410:980].mean(), 0.9)

    def test_invented_ground_is_answered_with_a_warning(self):
        self.ground[30:35, 46:51] = 0
        self.ground.astype("<u2").tofile("ground.raw")
        for command in "height {} 0", "ray {} 0 9000 0 0 -1", "measure {} -300 0 300":
            for x, warnings in (0, 1), (500, 0):
                done = self.talus("--headless", "-c", f"{LOAD} nodata=0; {command.format(x)}")
                self.assertEqual(done.stderr.count("invented"), warnings, command)
        self.assertIs(self.answer(f"{LOAD} nodata=0; probe 0 0")["void"], True)

    def test_a_time_needs_its_zone_and_a_place(self):
        self.assertIn("crs=", self.refusal(f"{LOAD}; sun 2025-06-21T18:00Z"))
        for time in "2025-06-21T18:00", "2025-06-21", "2025-06-21 18:00Z", "2025-06-21T18:00+2", "2025-06-21T18:00Zx", "120":
            self.assertIn("as in 2025-06-21T18:00Z", self.refusal(f"sun {time}"))
        for time in "2025-02-29T12:00Z", "2025-13-01T12:00Z", "2025-06-21T18:60Z":
            self.assertIn("no such moment", self.refusal(f"sun {time}"))


class Views(Case):
    def seen(self, commands):
        """The world's x, y and z at each pixel that shows ground, and the share of such pixels."""
        *eye, heading, pitch = map(float, self.replies(f"{commands}; view voxel; depth d.pfm; camera", "160x90")[-1].split())
        depths = check.read_pfm("d.pfm")
        h, p = np.radians([heading, pitch])
        forward, right = np.array([np.sin(h) * np.cos(p), np.cos(h) * np.cos(p), np.sin(p)]), np.array([np.cos(h), -np.sin(h), 0])
        rows, columns = np.nonzero(np.isfinite(depths))
        rays = forward + np.tan(np.radians(30)) / 45 * (np.outer(columns - 79.5, right) + np.outer(44.5 - rows, np.cross(right, forward)))
        return eye + rays * depths[rows, columns, None], np.isfinite(depths).mean()

    def test_the_first_view_finds_a_canyon_in_any_corner_of_a_plateau(self):
        y, x = np.mgrid[:600, :600]
        canyon = 2000 - 1200 * np.exp(-((x - 450) / 70) ** 2 - ((y - 130 + 20 * np.sin(x / 20)) / 30) ** 2)
        for turns in range(4):
            np.rot90(canyon, turns).astype("<u2").tofile("canyon.raw")
            points, share = self.seen("load canyon.raw cell=30")
            self.assertGreater(share, 0.5)
            self.assertGreater((points[:, 2] < 1900).mean(), 0.15)
            self.assertLess(points[:, 2].min(), 1000)

    def test_the_first_view_and_frame_go_by_the_data(self):
        heights = np.zeros((400, 400), "<u2")
        heights[20:85, 290:387] = self.ground
        heights.tofile("corner.raw")
        for commands, least in ("", 0.3), ("; camera 0 0 0 90 0; frame", 0.2):
            points, share = self.seen(f"load corner.raw cell=20 nodata=0{commands}")
            on_data = (np.abs(points[:, 0] - 2770) < 970) & (np.abs(points[:, 1] - 2950) < 650)
            self.assertGreater(share * on_data.mean(), least)

    def test_goto_and_a_hint_for_flat_ground(self):
        dug = self.replies(f"{LOAD}; goto 300 -200; dig")[-1].split()
        np.testing.assert_allclose([float(dug[1]), float(dug[2])], [300, -200])
        (self.ground / 1000).astype("<f4").tofile("flat.r32")
        self.assertIn("zscale=", self.replies("load flat.r32 97x65 cell=20")[-1])
        self.assertNotIn("zscale=", " ".join(self.replies(LOAD)))
