"""`shapelint report`: the file, its picture, and the page in a browser where there is one."""

import json
import os
import random
import re
import shutil
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from shapelint.reporters.html.layout import lay_out
from tests.support.cli import ROOT, run, write
from tests.support.onnx_models import one_node
from tests.support.specs import keras, saved

pytestmark = pytest.mark.usefixtures("project")

LENET = ROOT / "examples/lenet-28.yaml"
HOSTILE = "</script><img src=x onerror='document.title=1'>&amp;$data\"<!--\x1b名"


def report(path, *flags):
    assert run("report", path, "-o", "page.html", *flags).status == 0
    return Path("page.html").read_text("ascii")


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def picture_of(page):
    return ElementTree.fromstring(re.search(r"<svg.*</svg>", page, re.DOTALL)[0])


def hostile_model():
    model = one_node("MaxPool", (1, 1, 5, 5), kernel_shape=[2, 2], strides=[2, 2])
    model.graph.node[0].name = HOSTILE
    return saved("m", model)


def test_the_picture_has_every_layer_with_its_shape():
    picture = picture_of(report(LENET))
    boxes = {box[1].text: box for box in picture.iterfind(".//g[@data-box]")}
    assert len(boxes) == len(picture.findall(".//path")) + 1 == 13
    assert boxes["pool2"][3].text == "N×16×4×4"
    assert [name for name, box in boxes.items() if "error" in box.get("class")] == ["fc1"]


def test_the_trail_runs_from_the_cause_to_the_failure():
    model = keras(
        "skip Conv2D, filters: 3, kernel_size: 1",
        "down MaxPooling2D, pool_size: 2",
        "side Dense, units: 1",
        "up UpSampling2D, from: down",
        "sum Add, from: [skip, up]",
        "after ReLU",
        shape="N, 9, 9, 3",
    )
    data = data_of(report(saved("m", model)))
    assert [data["boxes"][i]["name"] for i in data["findings"][0]["trail"]] == ["down", "up", "sum"]


def test_the_page_refers_to_nothing_outside_itself():
    page = report(LENET)
    assert re.findall(r"\b(?:src|href)=|url\(|@import", page) == []
    assert "default-src 'none'" in page


def test_names_are_escaped():
    page = report(hostile_model())
    assert ("<img" in page, page.count("</script>"), page.count("<!--")) == (False, 2, 1)
    assert data_of(page)["boxes"][1]["name"] == HOSTILE.replace("\x1b", "\\x1b")
    assert len(picture_of(page).findall(".//rect")) == 2


@pytest.mark.parametrize("seed", range(5))
def test_nothing_overlaps_and_edges_run_downward(seed):
    chance = random.Random(seed)
    sources = [chance.sample(range(box), min(box, chance.randint(0, 3))) for box in range(60)]
    widths = [chance.randint(80, 300) for _ in sources]
    rows, centres, lanes = lay_out(widths, sources)
    assert all(rows[source] < rows[box] for box, above in enumerate(sources) for source in above)
    items = list(zip(rows, centres, widths, strict=True))
    items += [
        (r, x, 0) for box, lane in enumerate(lanes) for r, x in enumerate(lane, rows[box] + 1)
    ]
    for (row, x, width), (other_row, other_x, other_width) in combinations(items, 2):
        assert row != other_row or abs(x - other_x) > (width + other_width) / 2


def test_it_replaces_only_its_own_pages():
    assert run("report", LENET).out == run("report", LENET).out == "wrote lenet-28.html\n"
    assert run("report", LENET, "-o", "-").out.strip() == Path("lenet-28.html").read_text().strip()
    files = {"index.html": "<!doctype html><p>mine", "m.yaml": LENET.read_text("utf-8")}
    write(files)
    for name, content in files.items():
        status, _, err = run("report", "m.yaml", "-o", name)
        assert (status, "not overwritten" in err) == (2, True)
        assert Path(name).read_text("utf-8") == content


def test_a_loop_of_links_is_left_alone():
    Path("loop.html").symlink_to("loop.html")
    status, _, err = run("report", LENET, "-o", "loop.html")
    assert (status, err.startswith("error: loop.html: ")) == (2, True)
    assert Path("loop.html").is_symlink()


@pytest.mark.parametrize("output", ["no/such/folder.html", "."])
def test_a_place_that_cannot_be_written_is_named(output):
    status, _, err = run("report", LENET, "-o", output)
    assert (status, err.startswith(f"error: {output}: ")) == (2, True)


@pytest.fixture
def browse():
    """Opens a model's report in Chromium. Any error or refusal on the page fails the test."""
    from playwright import sync_api as playwright

    give_up = pytest.fail if os.environ.get("REQUIRE_CHROMIUM") else pytest.skip
    program = shutil.which("chromium") or give_up("needs chromium on PATH")
    complaints = []
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        page = driver.chromium.launch(executable_path=program, args=flags).new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))

        def open_report(path):
            report(path)
            page.goto(Path("page.html").resolve().as_uri())
            return page

        yield open_report
    assert complaints == []


def test_in_a_browser(browse):
    page = browse(LENET)
    assert page.locator(".box.cause .name").all_text_contents() == ["conv1", "conv2"]
    assert page.locator(".edge.lit").count() == 7
    page.click(".name:text-is('pool2')")
    assert page.locator("#layer rect.cell").count() == 8 * 8
    page.locator("#layer rect.cell").last.hover()
    assert "Window 4, 4" in page.inner_text("figcaption")
    assert page.locator("#layer rect.read").count() == 4

    before = page.locator(".box").first.bounding_box()
    page.mouse.move(20, 300)
    page.mouse.down()
    page.mouse.move(70, 300)
    page.mouse.up()
    assert page.locator(".box").first.bounding_box()["x"] == pytest.approx(before["x"] + 50)
    page.click("#zoom-in")
    assert page.locator(".box").first.bounding_box()["width"] > before["width"]

    page = browse(saved("m", keras(*(f"layer{i} ReLU" for i in range(1000)))))
    page.fill("#search", "layer99")
    page.press("#search", "Enter")
    assert (page.inner_text("#matches"), page.text_content(".chosen .name")) == (
        "2 of 11",
        "layer990",
    )
    assert 0 < page.locator(".chosen").bounding_box()["y"] < page.viewport_size["height"]

    page = browse(hostile_model())
    page.fill("#search", "<img")
    assert page.inner_text("#layer h2").startswith("</script><img src=x")
    assert (page.locator("img").count(), page.locator("rect.dropped").count()) == (0, 9)
