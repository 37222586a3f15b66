"""The program flies with a peer that speaks protocol 1 as 0.1.0 did: stored bytes, over ENet on loopback."""
import ctypes
import ctypes.util
import json
import time

from harness import PATIENCE, Running
from test_console import Released

START = "load ground.raw 97x65 cell=20,25; exaggerate 2; camera 30 -56.25 2000 90 -45"

TERRAIN = "0061 0041 41a00000 41c80000 5cfeadcc0527ed7f"
HELLO = bytes.fromhex("01 0001 00" + TERRAIN)
ANSWER = bytes.fromhex("02 0001 02 30" + TERRAIN)
JOINED = bytes.fromhex("03 00 02 00 0000")
OWN_POSE = bytes.fromhex("00018000 fffdc000 447a0000 4000 e000")  # the camera of START
OTHER_POSE = bytes.fromhex("fff60000 00040000 44610000 8000 1000")
OTHER_PLAYER = {"x": -200, "y": 100, "z": 1800, "heading": 180, "pitch": 22.5}

RELIABLE, UNSEQUENCED = 1, 2  # ENet's packet flags
CONNECT, DISCONNECT, RECEIVE = 1, 2, 3  # and its events
LOOPBACK = (127, 0, 0, 1)


class Address(ctypes.Structure):
    _fields_ = [("host", ctypes.c_uint8 * 4), ("port", ctypes.c_uint16), ("padding", ctypes.c_uint16)]


class Host(ctypes.Structure):
    _fields_ = [("socket", ctypes.c_int), ("address", Address)]


class Packet(ctypes.Structure):
    _fields_ = [("references", ctypes.c_size_t), ("flags", ctypes.c_uint32), ("data", ctypes.c_void_p),
                ("length", ctypes.c_size_t)]


class Event(ctypes.Structure):
    _fields_ = [("type", ctypes.c_int), ("peer", ctypes.c_void_p), ("channel", ctypes.c_uint8),
                ("data", ctypes.c_uint32), ("packet", ctypes.POINTER(Packet))]


enet = ctypes.CDLL(ctypes.util.find_library("enet"))
enet.enet_host_create.restype = ctypes.POINTER(Host)
enet.enet_packet_create.restype = ctypes.POINTER(Packet)
TWO_CHANNELS = ctypes.c_size_t(2)


class Wire(Released):
    def setUp(self):
        super().setUp()
        self.host = enet.enet_host_create(ctypes.byref(Address(LOOPBACK, 0)), ctypes.c_size_t(1), TWO_CHANNELS, 0, 0)
        self.addCleanup(enet.enet_host_destroy, self.host)
        self.peer = None

    def events(self):
        event, deadline = Event(), time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            if enet.enet_host_service(self.host, ctypes.byref(event), 20) > 0:
                self.peer = ctypes.c_void_p(event.peer)
                yield event
        self.fail("waited in vain for a packet")

    def await_event(self, kind):
        return next(event for event in self.events() if event.type == kind)

    def receive(self, channel):
        """The next packet on the channel, which must have come as that channel's packets do."""
        event = next(event for event in self.events() if event.type != RECEIVE or event.channel == channel)
        self.assertEqual(event.type, RECEIVE)
        packet = event.packet.contents
        self.assertEqual(packet.flags & (RELIABLE | UNSEQUENCED), [RELIABLE, UNSEQUENCED][channel])
        return ctypes.string_at(packet.data, packet.length)

    def send(self, channel, data):
        """Reliably on both channels, so that nothing has to be repeated."""
        enet.enet_peer_send(self.peer, channel, enet.enet_packet_create(data, ctypes.c_size_t(len(data)), RELIABLE))

    def test_a_released_client_joins(self):
        server = Running(self, ["--headless", "-c", f"{START}; host 0; wait {60 * PATIENCE}"])
        port = int(server.expect("listening on").split(":")[1].split(",")[0])
        enet.enet_host_connect(self.host, ctypes.byref(Address(LOOPBACK, port)), TWO_CHANNELS, 0)
        self.await_event(CONNECT)
        self.send(0, HELLO)
        self.assertEqual(self.receive(0).hex(), ANSWER.hex())

        record = OTHER_POSE + bytes.fromhex("1234 02 00")
        self.send(1, record)
        while (snapshot := self.receive(1))[15] < 2:
            pass
        self.assertEqual((snapshot[0], len(snapshot)), (4, 64))
        self.assertEqual((snapshot[16:32].hex(), snapshot[34]), (OWN_POSE.hex(), 1))
        self.assertEqual(snapshot[40:62].hex(), record.hex() + "0000")
        enet.enet_peer_disconnect_now(self.peer, 1)
        self.assertEqual([server.expect("player 2") for _ in range(2)], ["player 2 joined", "player 2 left"])

    def test_a_released_server_is_joined(self):
        target = f"127.0.0.1:{self.host.contents.address.port}"
        client = Running(self, ["--headless", "-c", f"{START}; connect {target}; players json; disconnect"])
        self.await_event(CONNECT)
        self.assertEqual(self.receive(0).hex(), HELLO.hex())
        self.send(0, ANSWER)
        record = self.receive(1)
        self.assertEqual((len(record), record[:16].hex(), record[18]), (20, OWN_POSE.hex(), 2))

        self.send(0, JOINED)
        self.send(1, bytes.fromhex("04 0001 00050000 fffa0000 43fa0000 02")
                  + OTHER_POSE + bytes.fromhex("1234 01 01 0003 0019") + record + bytes.fromhex("0000 0001"))
        self.assertEqual(self.await_event(DISCONNECT).data, 1)
        self.assertEqual(client.expect("joined"), f"joined {target} as player 2")
        seen = json.loads(client.expect("players"))
        self.assertEqual(seen["players"][0], {"id": 1, "bot": True, **OTHER_PLAYER, "score": 3, "rtt_ms": 25})
        self.assertEqual((seen["you"], seen["beacon"]), (2, {"x": 100, "y": -150, "z": 1000, "radius": 28.8}))
