"""Two talus processes on loopback."""
import json
import re

from harness import LOAD, Case, Running, differing, read_image


class FlyingTogether(Case):
    def host(self, commands):
        server = Running(self, ["--headless", "-c", f"{LOAD}; host 0; {commands}; wait 7000"])
        listening = server.expect("listening")
        self.assertIn("loopback", listening)
        return server, "connect " + re.search(r"127\.0\.0\.1:\d+", listening)[0]

    def test_players_see_each_other_and_the_bots(self):
        server, connect = self.host("camera 100 200 900 45 -10; bot add 2; fov")
        server.expect("60")
        players = json.loads(self.replies(f"{LOAD}; {connect}; wait 40; players json")[-1])["players"]
        self.assertEqual([player["bot"] for player in players], [False, True, True, False])
        self.assertEqual([round(players[0][key]) for key in ("x", "y", "z", "heading", "pitch")], [100, 200, 900, 45, -10])

    def test_an_aircraft_shows_in_both_views_unless_a_hill_hides_it(self):
        _, connect = self.host("camera 590 760 700 90 0")
        for view in "roam", "voxel":
            for camera, seen in ("590 1000 700 180 0", True), ("590 150 700 0 0", False):
                self.replies(f"{LOAD}; view {view}; camera {camera}; fov 10; screenshot alone.png; {connect}; wait 30; screenshot met.png")
                changed = differing(read_image("alone.png"), read_image("met.png"))[85:110, 140:180]
                self.assertEqual(changed.sum() > 40, seen, (view, camera))

    def test_refusals_say_why(self):
        _, connect = self.host("fov")
        self.assertIn("terrain", self.refusal(f"generate 33; {connect}; players"))
        self.assertIn("disconnect first", self.refusal(f"{LOAD}; {connect}; crater 0 0 50 5"))
        self.assertEqual(self.replies(f"{LOAD}; {connect}; generate 33; players json")[-1], '{"players": []}')

    def test_a_client_flies_on_when_its_server_vanishes(self):
        server, connect = self.host("fov")
        client = Running(self, ["--headless", "-c", f"{LOAD}; {connect}; fov; wait 5000; players json"])
        client.expect("60")
        server.process.kill()
        self.assertIn("server", client.expect("error"))
        client.expect('{"players": []}')
        self.assertEqual(client.process.wait(), 0)
