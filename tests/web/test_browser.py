import os

import networkx as nx
import pytest
from playwright.sync_api import sync_playwright

import guiapp
from tests.web.pages import DESKTOP, PHONE, QUIET, Reader, find_chromium, private_club

NO_CHROMIUM = "Chromium is not on the PATH. See docs/testing.md."
AWKWARD = [
    "</script><b>bold</b>",
    "<!-- <script>",
    '<img src="picture.png" onerror="document.title=1">',
    "$title &amp; ${style}",
    "שלום עולם",
    "北京大学",
    "Zoë",
]


@pytest.fixture(scope="module")
def browser():
    if (chromium := find_chromium()) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_CHROMIUM)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def club(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "club.html"
    guiapp.export_image(private_club(), path, attributes=["label", "faction"])
    return path


@pytest.fixture
def read(browser, qapp):
    """No page may ask for anything but itself, or log an error."""
    opened = []

    def read(path, device=DESKTOP):
        opened.append((path, Reader(browser, path, device)))
        return opened[-1][1]

    yield read
    for path, reader in opened:
        reader.context.close()
        assert (reader.requests, reader.complaints) == ([path.as_uri()], [])


def fill_of(reader, name):
    drawn = reader.data["map"]
    return drawn["paints"][drawn["paint"][reader.data["nodes"]["names"].index(name)]]["fill"]


def test_the_mouse_hovers_pans_and_zooms(read, club):
    reader = read(club)
    mouse, (x, y), (far_x, far_y) = reader.page.mouse, reader.place_of("NAME00"), reader.place_of("NAME02")
    assert reader.colour_at(x, y) == fill_of(reader, "NAME00")
    assert reader.name_under(x, y) == "NAME00"
    assert "FACTIONHi" in reader.text("#tip")
    mouse.down()
    mouse.move(x + 40, y - 50, steps=4)
    mouse.up()
    assert reader.page.is_hidden("#card")
    assert reader.name_under(far_x + 40, far_y - 50) == "NAME02"
    mouse.move(x + 40, y - 50)
    for _ in range(2):
        mouse.wheel(0, -75)
    reader.page.wait_for_timeout(100)
    assert reader.name_under(x + 40 + 2**0.5 * (far_x - x), y - 50 + 2**0.5 * (far_y - y)) == "NAME02"
    reader.page.click("#fit")
    mouse.click(x, y)
    assert reader.text("#card .name") == "NAME00"
    assert "8 of 16" in reader.text("#card")


def test_the_legend_isolates_a_community_and_shows_its_profile(read, club):
    reader = read(club)
    inside, outside = reader.place_of("NAME00"), reader.place_of("NAME33")
    button = reader.page.get_by_role("button", name="NAME00’s group")
    button.click()
    assert button.get_attribute("aria-pressed") == "true"
    assert reader.colour_at(*inside) == fill_of(reader, "NAME00")
    assert reader.colour_at(*outside) != fill_of(reader, "NAME33")
    assert all(each in reader.text(".profile") for each in ("stay inside", "Leading members", "FACTIONHi"))
    button.click()
    assert reader.colour_at(*outside) == fill_of(reader, "NAME33")
    assert reader.page.locator(".profile").count() == 0


def test_the_keyboard_does_it_all(read, club):
    reader = read(club)
    page, (x, y) = reader.page, reader.place_of("NAME33")
    page.keyboard.press("Tab")
    assert page.locator("#map:focus-visible").evaluate("map => getComputedStyle(map).outlineStyle") == "solid"
    page.keyboard.press("ArrowDown")
    assert reader.colour_at(x, y - 60) == fill_of(reader, "NAME33")
    for key in ("+", "0", "n"):
        page.keyboard.press(key)
    assert reader.colour_at(x, y) == fill_of(reader, "NAME33")
    assert reader.text("#status") == "NAME33, in NAME33’s group"
    page.keyboard.press("/")
    page.keyboard.type("name1")
    page.keyboard.press("ArrowDown")
    second = reader.text("[role=option][aria-selected=true]")
    page.keyboard.press("Enter")
    assert reader.text("#card .name") == second != reader.text("[role=option]")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.is_hidden("#card")
    assert page.locator(":focus").get_attribute("aria-pressed") == "true"


def test_fingers_drag_pinch_and_tap_on_a_phone(read, club):
    reader = read(club, PHONE)
    page, (x, y), (far_x, far_y) = reader.page, reader.place_of("NAME02"), reader.place_of("NAME08")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    reader.touch([(x, y)], [(x, y + 20)], [(x, y + 40)])
    page.touchscreen.tap(x, y + 40)
    assert reader.text("#card .name") == "NAME02"
    reader.touch(*([(x, y + 40 - apart), (x, y + 40 + apart)] for apart in (30, 45, 60)))
    page.touchscreen.tap(2 * far_x - x, 2 * far_y - y + 40)
    assert reader.text("#card .name") == "NAME08"
    assert page.evaluate("visualViewport.scale") == 1


def test_the_replay_goes_from_lone_nodes_to_the_result(read, club):
    reader = read(club)
    page, result = reader.page, reader.text("#headline")
    page.clock.install()
    page.get_by_role("button", name="Replay Louvain").click()
    graph = private_club()
    alone = nx.community.modularity(graph, [{node} for node in graph])
    assert reader.text("#headline") == f"Q = {alone:.4f}"
    assert "starts alone" in reader.text("#sentence")
    page.clock.run_for(1000 * round(reader.data["replay"]["beats"][0]["seconds"] + 1))
    assert "joins" in reader.text("#sentence")
    assert "ΔQ" in reader.text("#working")
    for _ in reader.data["replay"]["beats"]:
        page.keyboard.press("ArrowRight")
    assert reader.text("#headline") == result
    page.keyboard.press("Escape")
    assert page.is_visible("#search")


def test_names_stay_text_and_the_policy_allows_no_request(read, tmp_path):
    graph = nx.path_graph(AWKWARD)
    nx.set_node_attributes(graph, AWKWARD[2], AWKWARD[0])
    title = "</title>" + AWKWARD[0]
    guiapp.export_image(graph, tmp_path / "a.html", title=title, attributes=["id", AWKWARD[0]])
    reader = read(tmp_path / "a.html")
    page = reader.page
    assert page.title() == reader.text("h1") == title
    for name in AWKWARD:
        page.fill("#search", name.replace("ë", "E"))
        page.keyboard.press("Enter")
        assert reader.text("#card .name") == name
        assert reader.text("#card .field") == AWKWARD[0] + AWKWARD[2]
    assert page.locator("img, h1 b, #card b").count() == 0
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'")
    assert not any(word in policy for word in ("unsafe", "http", "*", "'self'"))


def test_a_dense_signed_directed_graph_is_drawn_with_its_key(read, tmp_path):
    graph = nx.planted_partition_graph(4, 100, 0.06, 0.003, seed=1, directed=True)
    for one, other, edge in graph.edges(data=True):
        edge["weight"] = 1 if one // 100 == other // 100 else -1
    for node, values in graph.nodes(data=True):
        values.update(label=f"N{node}", age=20.5 + node / 10, kind="ab"[node % 2])
    settings = {"colour_by": "age", "shape_by": "kind", "curved": True, "theme": "dark", "directed": True}
    guiapp.export_image(graph, tmp_path / "a.html", **settings)
    reader = read(tmp_path / "a.html")
    assert all(each in reader.text("#key") for each in ("Node colour: age", "Shape: kind", "negative edge"))
    assert [each["dashed"] for each in reader.data["map"]["strokes"]] == [False, True]
    largest = reader.data["nodes"]["names"][0]
    assert reader.colour_at(*reader.place_of(largest)) == fill_of(reader, largest)
    reader.page.fill("#search", "N123")
    reader.page.keyboard.press("Enter")
    box = reader.page.locator("#map").bounding_box()
    assert reader.name_under(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == "N123"
