"""Latitudes and longitudes in the console, against GDAL's own programs."""
import json
import pathlib
import subprocess

import numpy as np

from harness import LOAD, Case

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
