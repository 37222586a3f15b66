"""Tracks and marks: where they are drawn, what hides them, and what a file cannot do."""
import http.server
import json
import pathlib
import threading
import zipfile

import numpy as np
from harness import Case, check, differing

STEP = 0.0003  # degrees between samples, at the equator: 33 m
LOAD = "load ground.xyz units=degrees"
ABOVE = "camera 0 0 3000 0 -90"
VIEWS = "view roam", "view voxel", "voxelfilter off", "voxelfilter on; view split", "view roam; antialias on", "maxcount 12"


def write_ground(heights):
    rows, columns = np.indices(heights.shape)
    table = (columns - 48) * STEP, (32 - rows) * STEP, heights
    np.savetxt("ground.xyz", np.stack(table, -1).reshape(-1, 3), "%.5f")


def write_line(path, *cells):
    """A line through points that are so many cells east and north of the centre."""
    pathlib.Path(path).write_text(json.dumps({"type": "LineString", "coordinates": (np.array(cells) * STEP).tolist()}))


def yellow(image):
    """How much of each pixel the first track's core covers, on grey ground."""
    return np.clip((image[..., 0] - image[..., 2] - 36) / (225 - 36), 0, 1)


def white(image):
    return image.min(-1) > 250


class Tracks(Case):
    def setUp(self):
        super().setUp()
        write_ground(self.ground)
        write_line("across.json", (-47, -3), (47, 4))

    def test_a_flight_follows_the_last_file_that_has_a_line(self):
        write_line("north.geojson", (0, -20), (0, 20))
        write_line("east.geojson", (-40, 10), (40, 10))
        pathlib.Path("point.geojson").write_text('{"type": "Point", "coordinates": [0, 0]}')
        tracks = "; ".join(f"track {name}.geojson" for name in ("north", "east", "point"))
        x, y, _, heading, _ = map(float, self.replies(f"{LOAD}; {tracks}; path track 10; play; camera")[-1].split())
        self.assertTrue(20 < x / 33.4 < 40, x)
        np.testing.assert_allclose([y, heading], [332, 90], atol=2)

    def test_the_width_is_steady_in_every_view_at_any_angle_and_detail(self):
        x = np.indices(self.ground.shape)[1]
        write_ground(100 + 30 * np.sin(x / 9))
        plain = f"{LOAD}; texturing off; fog off; track across.json"
        for camera in "camera 0 0 1200 0 -90", "camera 0 -1000 160 0 -3":
            for view, image in zip(VIEWS, self.screenshots(f"{plain}; {camera}", *VIEWS, size="400x300")[1:]):
                widths = np.delete(yellow(image).sum(0), range(197, 203))  # without the wipe
                self.assertTrue(2.5 < widths.min() and widths.max() < (5 if "filter off" in view else 3.8), 
                                (camera, view, widths.min(), widths.max()))
                self.assertGreater(((yellow(image) > 0.2) & (yellow(image) < 0.8)).sum(), 100, "smooth edges")

    def test_it_lies_on_the_drawn_ground_and_leaves_depth_alone(self):
        write_line("straight.json", (-47, 0), (47, 0))
        for change in "variance 0", "maxcount 10", "view voxel", "exaggerate 1.3", "crater 100 0 400 150":
            scene = f"{LOAD}; texturing off; camera 0 -1200 1700 0 -45; {change}"
            image, = self.screenshots(f"{scene}; depth bare.pfm; track straight.json; depth with.pfm")
            depths = check.read_pfm("bare.pfm")
            np.testing.assert_array_equal(depths, check.read_pfm("with.pfm"))
            rows, columns = np.nonzero(yellow(image) > 0.95)
            self.assertGreater(len(set(columns)), 300, change)
            upward = (1 - (rows + 0.5) / 100) * np.tan(np.radians(30))
            north = -1200 + depths[rows, columns] * (1 + upward) * np.sqrt(0.5)
            self.assertLess(np.abs(north).max(), 35, change)  # a pixel and a half, on a slope

    def test_a_ridge_hides_lines_and_labels(self):
        north = 32 - np.indices(self.ground.shape)[0]
        write_ground(300 * np.exp(-((north + 12) / 3) ** 2))
        for view in "roam", "voxel":
            bare, low, high = self.screenshots(f"{LOAD}; view {view}; camera 0 -1000 400 0 -20",
                                               "track across.json; mark 0 0 Behind", "camera 0 -1000 1500 0 -55")
            np.testing.assert_array_equal(low, bare)
            self.assertGreater((yellow(high) > 0.95).sum(), 300)
            self.assertGreater(white(high).sum(), 8)

    def test_clearing_loading_and_failing(self):
        bare, track, both, mark, cleared, reloaded = self.screenshots(
            f"{LOAD}; {ABOVE}", "track across.json; track across.json", 'mark @0.004,0.002 "%s; %n" @home', "track clear",
            "mark clear", f"track across.json; mark 0 0 a; {LOAD}; {ABOVE}")
        np.testing.assert_array_equal(differing(both, bare), differing(track, bare) | differing(mark, bare))
        self.assertGreater((yellow(track) > 0.95).sum(), 300)
        self.assertGreater(differing(mark, bare).sum(), 800)
        np.testing.assert_array_equal(cleared, bare)
        np.testing.assert_array_equal(reloaded, bare)
        write_line("far.json", (1000, 2000), (1000, 3000))
        self.assertIn("latitude 0.6000 to 0.9000", self.refusal(f"{LOAD}; track far.json"))
        self.assertIn("no terrain", self.refusal("track across.json"))
        self.assertIn("outside the terrain", self.refusal(f"{LOAD}; mark 9000 0 Away"))
        self.assertIn("at most 255 bytes", self.refusal(f"{LOAD}; mark 0 0 {'a' * 256}"))

    def test_a_feature_with_no_position_gets_a_warning(self):
        def write(*geometries):
            features = [{"type": "Feature", "properties": {}, "geometry": {"type": kind, "coordinates": at}}
                        for kind, at in geometries]
            pathlib.Path("some.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        nan = float("nan")
        for bad in (("Point", [None, 0]), ("Point", [0, nan]), ("MultiPoint", [[0, 0], [nan, 0]]),
                    ("LineString", [[0, 0], [0, None], [STEP, STEP]])):
            write(("Point", [0, 0]), bad)
            self.assertIn("some.json: left out 1 feature ", self.talus("--headless", "-c", f"{LOAD}; track some.json").stderr, bad)
        write(("Point", [None, None]))
        self.assertIn("null or NaN", self.refusal(f"{LOAD}; track some.json"))
        write(("LineString", [[0, 0], [0, nan]]))
        self.assertIn("is NaN", self.refusal(f"{LOAD}; track some.json"))

    def test_a_track_on_the_command_line_waits_for_the_terrain(self):
        for files in ("ground.xyz", "across.json"), ("across.json", "ground.xyz"):
            done = self.talus(*files, "--headless")
            self.assertIn("across.json: 1 line of 2 points", done.stdout.splitlines()[-1])
            self.assertEqual(done.stderr, "")
        pathlib.Path("walk.gpx").write_text("<gpx/>")
        for command in "load ground.xyz walk.gpx", "load walk.gpx", "load across.json":
            self.assertIn("`track`", self.refusal(command))

    def test_labels_do_not_pile_up(self):
        marks = [f"mark {12 * i} 0 WWWWWWWW" for i in range(40)]
        one, crowd = self.screenshots(f"{LOAD}; {ABOVE}; {marks[0]}", "; ".join(marks[1:]))
        self.assertGreater((crowd.max(-1) < 70).sum(), 2 * (one.max(-1) < 70).sum())
        self.assertLess((crowd.max(-1) < 34).sum(), (crowd.max(-1) < 70).sum() / 10, "two panels are darker than one")

    def test_a_measured_line_leaves_the_label_at_its_end_readable(self):
        alone, measured = self.screenshots(f"{LOAD}; {ABOVE}; overlay on; texturing off; mark 600 0 WWWWW", "measure 600 0 1200 0",
                                           size="900x600")
        self.assertAlmostEqual(*(int((image[240:350, 480:640].min(-1) > 235).sum()) for image in (alone, measured)), delta=20)

    def test_kmz_is_read_and_no_link_is_followed(self):
        requests = []
        handler = type("Recorder", (http.server.BaseHTTPRequestHandler,), {"log_message": lambda *line: requests.append(line)})
        server = http.server.HTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        url = f"http://127.0.0.1:{server.server_port}/other"

        def kml(body):
            return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'
        point = f"<Placemark><styleUrl>{url}.kml#a</styleUrl><Point><coordinates>0,0</coordinates></Point></Placemark>"
        links = "".join(f"<NetworkLink><Link><href>{target}</href></Link></NetworkLink>"
                        for target in (url + ".kml", "other.kml", pathlib.Path("other.kml").resolve()))
        pathlib.Path("other.kml").write_text(kml(point))
        pathlib.Path("links.kml").write_text(kml(links))
        with zipfile.ZipFile("packed.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("doc.kml", kml(links + point))
            archive.writestr("layers/more.kml", kml(point))
        pathlib.Path("crs.json").write_text(json.dumps(
            {"type": "Point", "coordinates": [0, 0], "crs": {"type": "link", "properties": {"href": url, "url": url}}}))
        self.assertIn("and 2 marks", self.replies(f"{LOAD}; track packed.kmz")[-1])
        self.assertIn("links are not followed", self.refusal(f"{LOAD}; track links.kml"))
        done = self.talus("--headless", "-c", f"{LOAD}; track crs.json", status=1, no_proxy="127.0.0.1")
        self.assertIn("depends on a link", done.stderr)
        self.assertEqual(requests, [])
