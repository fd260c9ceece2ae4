"""Reading a page's data, and opening it in Chromium."""

import base64
import gzip
import json
import re
import shutil

import networkx as nx

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP = {"viewport": {"width": 1200, "height": 700}}
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
_DATA = re.compile('<script id="data" type="text/plain">(.*?)</script>')


def find_chromium():
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))), None
    )


def data_of(path):
    return json.loads(gzip.decompress(base64.b64decode(_DATA.search(path.read_text(encoding="utf-8"))[1])))


def all_text_of(path):
    """The file with its data unpacked, which is the only encoding that it has."""
    return _DATA.sub("", path.read_text(encoding="utf-8")) + json.dumps(data_of(path), ensure_ascii=False)


def private_club():
    """Every text in it says where it is from."""
    club = nx.karate_club_graph()
    graph = nx.Graph(name="Club")
    for node, faction in club.nodes(data="club"):
        side = "Hi" if faction == "Mr. Hi" else "Officer"
        graph.add_node(
            f"ID{node:02}",
            label=f"NAME{node:02}",
            faction=f"FACTION{side}",
            diagnosis=f"ILLNESS{side}",
            salary=7_654_000 + node,
        )
    graph.add_edges_from((f"ID{one:02}", f"ID{other:02}", {"memo": "MEMO"}) for one, other in club.edges)
    return graph


class Reader:
    """Someone with the page open. It notes every request and every complaint."""

    def __init__(self, browser, path, device=DESKTOP):
        self.context = browser.new_context(reduced_motion="reduce", **device)
        self.page, self.data = self.context.new_page(), data_of(path)
        self.requests, self.complaints = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("console", lambda note: note.type == "error" and self.complaints.append(note.text))
        self.page.goto(path.as_uri())
        self.settle()

    def settle(self):
        self.page.wait_for_selector("#map[aria-busy=false]")

    def place_of(self, name):
        """While the whole map is in view."""
        box, (width, height) = self.page.locator("#map").bounding_box(), self.data["frame"]
        node, drawn = self.data["nodes"]["names"].index(name), self.data["map"]
        zoom = min((box["width"] - 16) / width, (box["height"] - 16) / height)
        return (
            box["x"] + box["width"] / 2 + zoom * (drawn["x"][node] - width / 2),
            box["y"] + box["height"] / 2 + zoom * (drawn["y"][node] - height / 2),
        )

    def colour_at(self, x, y):
        self.settle()
        script = """(map, [x, y]) => {
            const box = map.getBoundingClientRect();
            return [...map.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data.slice(0, 3)];
        }"""
        return "#" + bytes(self.page.locator("#map").evaluate(script, [x, y])).hex()

    def name_under(self, x, y):
        self.settle()
        self.page.mouse.move(x, y)
        return self.text("#tip .title") if self.page.is_visible("#tip") else None

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def touch(self, *moments):
        """Each moment lists where the fingers are."""
        session = self.context.new_cdp_session(self.page)
        for kind, fingers in zip(
            ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"], [*moments, []], strict=True
        ):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.settle()
