"""Reports of small runs, opened from their files in headless Chromium with software WebGL."""

import base64
import csv
import io
import json
import math
import os
import re
import subprocess
import xml.etree.ElementTree as ET
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from support.small_cases import PIPE

EXAMPLES = Path(__file__).parents[2] / "examples"
CHROMIUM = Path("/usr/bin/chromium")
MMHG = 133.322387415
HOSTILE = "</script><img src=x onerror=alert(1)>&amp;"
RCR = '{ proximal = "2 mmHg*s/mL", compliance = "1e-4 mL/mmHg", distal = "98 mmHg*s/mL" }'
PULSE = [1 + 1.5 * math.sin(math.pi * k / 10) for k in range(21)]
FORK = f"""
grid.spacing = "0.5 mm"
geometry.unit = "mm"
geometry.tubes.trunk = {{ points = [[0, 0, 0], [0, 0, 6]], radius = "2.2 mm" }}
geometry.tubes.left = {{ points = [[0, 0, 6], [-5, 1, 12]], radius = "2 mm" }}
geometry.tubes.right = {{ points = [[0, 0, 6], [5, 0, 12]], radius = "1.6 mm" }}
inlets.trunk.flow = {{ unit = "mL/s", time_unit = "ms", times = {list(range(0, 105, 5))}, values = {PULSE} }}
outlets.left.rcr = {RCR}
outlets."{HOSTILE}" = {{ at = [5, 0, 12], rcr = {RCR} }}
sections.before.at = [0, 0, 2]
sections."<b>after".at = [-3.5, 0.7, 10.2]
drops."<i>across" = {{ from = "before", to = "<b>after" }}
probes."<u>probe".at = [0, 0, 3]
time.cycles = 2
"""
# The speed is y times 0.5/s. The grid's axes are not those of space, since x is the longest side.
COUETTE = """
geometry = { box = [4, 2, 1], unit = "m", periodic = ["x", "z"] }
fluid = { density = "1 kg/m^3", viscosity = "1 Pa*s" }
walls.lid = { side = "y+", velocity = ["1 m/s", "0 m/s", "0 m/s"] }
grid.spacing = "0.2 m"
lines.across = { from = [1, 0, 0.5], to = [1, 2, 0.5] }
"""
CYLINDER = (EXAMPLES / "cylinder.toml").read_text()
DIAMOND = (EXAMPLES / "diamond.toml").read_text()
SOD = (EXAMPLES / "sod.toml").read_text()


def bruit(*arguments):
    return subprocess.run([os.environ["BRUIT_PROGRAM"], *arguments], capture_output=True, text=True)


def run(folder, case, *overrides, status=0, device="cpu"):
    (folder / "case.toml").write_text(case)
    settings = [word for override in overrides for word in ("--set", override)]
    done = bruit(
        "run", folder / "case.toml", "--out", folder, "--device", device, "--threads", "1", *settings
    )
    assert done.returncode == status, done.stderr
    return folder / "report.html"


def summary_of(report):
    return json.loads(report.with_name("summary.json").read_text())


def columns_of(file):
    header, *rows = csv.reader(file.read_text().splitlines())
    return dict(zip(header, np.array(rows, dtype=float).T, strict=True))


@pytest.fixture(scope="module")
def launch():
    if not CHROMIUM.exists():
        pytest.skip(f"there is no {CHROMIUM}")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture(scope="module")
def browser(launch):
    return launch("--use-angle=swiftshader", "--enable-unsafe-swiftshader")


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    return run(tmp_path_factory.mktemp("fork"), FORK)


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


@contextmanager
def opened(browser, file):
    """The page, which must never report an error, open a dialogue or ask for anything but itself."""
    faults = []
    page = browser.new_page(viewport={"width": 1000, "height": 600}, offline=True)
    page.set_default_timeout(120_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialogue: (faults.append("a script ran"), dialogue.dismiss()))
    page.on("request", lambda request: request.url != file.as_uri() and faults.append(request.url))
    page.goto(file.as_uri())
    settle(page)
    assert "not a medical device" in page.inner_text("header")
    yield page
    page.close()
    assert faults == []


def pixels(page, figure):
    """Of its first canvas, and so without the labels of a 3D view."""
    settle(page)
    canvas = page.locator(f"[data-kind={figure}] canvas").first
    image = canvas.evaluate("(canvas) => canvas.toDataURL()").partition(",")[2]
    return np.array(Image.open(io.BytesIO(base64.b64decode(image))).convert("RGB"), dtype=int)


def colourful(image):
    return np.mean(np.ptp(image, axis=2) > 20)


def changed(before, after):
    return np.mean(np.abs(before - after).max(axis=2) > 12)


def point_at(page, locator, across=0.5, down=0.5):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    place = box["x"] + across * box["width"], box["y"] + down * box["height"]
    page.mouse.move(*place)
    return place


def drag(page, dx, dy):
    x, y = point_at(page, page.locator(".stage"))
    page.mouse.down()
    page.mouse.move(x + dx, y + dy)
    page.mouse.up()


def tiles(holder):
    return {
        tile.locator("span").inner_text(): tile.locator("b").inner_text()
        for tile in holder.locator(".tile").all()
    }


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text)]


def figure_data(page, kind, expression):
    return page.eval_on_selector_all(
        f"[data-kind={kind}] > script",
        f"(all) => all.map((s) => readFigure(s.textContent)).map({expression})",
    )


def test_a_vessel_is_drawn_turns_and_switches_field(browser, fork):
    with opened(browser, fork) as page:
        first = pixels(page, "scene")
        assert 0.1 < colourful(first) < 0.7
        drag(page, 120, 30)
        assert changed(first, pixels(page, "scene")) > 0.1
        page.get_by_role("button", name="Reset").click()
        assert changed(first, pixels(page, "scene")) == 0

        before = first
        for button, bar in {
            "TAWSS": "TAWSS, Pa",
            "OSI": "OSI",
            "RRT": "RRT, 1/Pa",
            "Streamlines": "Speed, m/s",
        }.items():
            page.get_by_role("button", name=button, exact=True).click()
            assert page.inner_text(".colour-bar h3") == bar
            after = pixels(page, "scene")
            assert colourful(after) > 0.03
            assert changed(before, after) > 0.05
            before = after


def test_the_answer_comes_first_and_is_the_summarys(browser, fork):
    summary = summary_of(fork)
    drop = summary["drops"]["<i>across"]
    with opened(browser, fork) as page:
        assert page.locator("main > :is(div, section)").first.inner_text().startswith("Use with care.")
        assert page.locator(".verdict li").all_inner_texts() == [
            warning[0].upper() + warning[1:] for warning in summary["warnings"]
        ]
        answer = tiles(page.locator("section").first)
        assert float(answer["Mean pressure drop"]) == pytest.approx(drop["mean_pa"] / MMHG, rel=5e-3)
        assert float(answer["Wall shear stress"]) == pytest.approx(
            summary["wall"]["tawss_pa"]["mean"], rel=5e-3
        )
        assert "Not met" in page.locator(".checks tr", has_text="narrowest").inner_text()


def test_the_picker_follows_the_definitions_and_names_stay_text(browser, fork):
    # Against the flow, which the summary does not hold.
    sections = columns_of(fork.with_name("sections.csv"))
    first, second = (sections[f"{name}_pressure_pa"] / MMHG for name in ("<b>after", "before"))
    means = [
        np.trapezoid(values, sections["time_s"]) / np.ptp(sections["time_s"]) for values in (first, second)
    ]
    with opened(browser, fork) as page:
        picker = page.locator(".picker")
        picker.get_by_label("Path").select_option(label=f"trunk to {HOSTILE}")
        whole = summary_of(fork)["pressure_drops"][HOSTILE]
        assert float(tiles(picker)["Peak drop"]) == pytest.approx(whole["peak_pa"] / MMHG, rel=5e-3)

        picker.get_by_label("From A").select_option(label="<b>after")
        picker.get_by_label("To B").select_option(label="before")
        assert {name: float(text) for name, text in tiles(picker).items()} == {
            "Mean drop": pytest.approx(means[0] - means[1], rel=5e-3),
            "Peak drop": pytest.approx((first - second).max(), rel=5e-3),
            "Peak to peak": pytest.approx(first.max() - second.max(), rel=5e-3),
            "FFR": pytest.approx(means[1] / means[0], abs=5e-4),
        }

        for plot in page.locator(".plot").all()[:2]:
            point_at(page, plot)
        assert page.locator(".legend button", has_text=HOSTILE).count() >= 3
        assert page.locator("td", has_text=HOSTILE).count() == 2
        assert page.locator("img, u, td > i, option > b").count() == 0


def test_a_steady_pipe_has_its_drop_between_clicked_sections_and_no_ffr(browser, tmp_path):
    report = run(tmp_path, PIPE)
    path = columns_of(tmp_path / "paths/pipe_start_to_pipe_end.csv")
    with opened(browser, report) as page:
        page.mouse.click(*point_at(page, page.locator("[data-kind=paths] .plot").first, 0.7))
        [along] = numbers_in(page.get_by_label("To B").locator("option:checked").inner_text())
        assert 4 <= along < 8
        drop = path["mean_pressure_pa"][0] - np.interp(
            along / 1e3, path["distance_m"], path["mean_pressure_pa"]
        )
        picked = tiles(page.locator(".picker"))
        assert float(picked["Pressure drop"]) == pytest.approx(drop / MMHG, rel=5e-3)
        assert numbers_in(picked["FFR"]) == []

        page.get_by_role("button", name="Wall shear").click()
        page.mouse.click(*point_at(page, page.locator(".stage")))
        shear, x, y, _ = numbers_in(page.inner_text(".reading"))
        assert math.hypot(x, y) == pytest.approx(2, rel=0.02)
        assert shear == pytest.approx(4 * 0.004 * 0.2e-6 / (math.pi * 0.002**3), rel=0.1)


def test_a_chart_reads_its_values_and_zooms(browser, fork):
    with opened(browser, fork) as page:
        chart = page.locator("[data-kind=chart]").first

        def time_at(across):
            point_at(page, chart.locator(".plot"), across)
            return numbers_in(chart.locator(".x-label").inner_text())[-1]

        whole = pixels(page, "chart")
        start, end = time_at(0.4), time_at(0.7)
        assert start < end
        assert numbers_in(chart.locator(".legend b").first.inner_text())

        for to in [(0.4, 0.5), (0.7, 0.2)]:
            before = pixels(page, "chart")
            point_at(page, chart.locator(".plot"), 0.7)
            page.mouse.down()
            point_at(page, chart.locator(".plot"), *to)
            page.mouse.up()
            assert changed(before, pixels(page, "chart")) > 0.002
            assert [time_at(0.01), time_at(0.99)] == pytest.approx([start, end], abs=0.1 * (end - start))

        chart.locator(".plot").dblclick()
        assert changed(whole, pixels(page, "chart")) == 0


def test_without_webgl_only_the_3d_view_is_lost(launch, fork):
    with opened(launch("--disable-3d-apis"), fork) as page:
        assert "needs WebGL" in page.inner_text("[data-kind=scene]")
        assert colourful(pixels(page, "chart")) > 0.002
        assert float(tiles(page.locator(".picker"))["Mean drop"]) > 0


def test_a_picture_of_a_3d_box_has_the_exact_flow_in_its_place(browser, tmp_path):
    with opened(browser, run(tmp_path, COUETTE)) as page:
        assert page.inner_text(".verdict").startswith("All checks passed.")
        point_at(page, page.locator(".stage"), 0.4, 0.25)
        speed, _, y = numbers_in(page.inner_text(".reading"))
        assert 1.3 < y < 1.7
        assert speed == pytest.approx(y / 2, abs=0.01)
        spins = figure_data(
            page, "pictures", "(all) => all.map((picture) => extent(picture.fields[2].values))"
        )
        assert np.array(spins[0]) == pytest.approx(np.array([[-0.5, -0.5], [0, 0], [0, 0]]), abs=0.005)
        assert page.get_by_text("Velocity along across, m/s").count() == 1


def test_a_picture_moves_and_switches_field(browser, tmp_path):
    with opened(browser, run(tmp_path, CYLINDER, "grid.spacing=10 mm", "time.steps=600")) as page:
        first = pixels(page, "pictures")
        assert colourful(first) > 0.4
        [[left, _, _, right, _, _]] = figure_data(page, "pictures", "([picture]) => [...picture.focus]")
        assert left < 0.15 and 0.5 < right < 1.2
        page.get_by_role("button", name="Vorticity").click()
        assert page.inner_text(".colour-bar h3") == "Vorticity, 1/s"
        second = pixels(page, "pictures")
        assert changed(first, second) > 0.3
        drag(page, 80, 0)
        assert changed(second, pixels(page, "pictures")) > 0.1


def test_an_airfoil_has_its_pressure_on_the_right_side(browser, tmp_path):
    report = run(tmp_path, DIAMOND, "grid.cells=[64, 32]")
    with opened(browser, report) as page:
        # The grid is 2 wide and 3 high, and so covers a third of a canvas that is wider than it is high.
        assert colourful(pixels(page, "pictures")) == pytest.approx(1 / 3, abs=0.05)
        lift = float(tiles(page.locator("section").first)["Lift coefficient"])
        assert lift == pytest.approx(summary_of(report)["forces"]["total"]["cl"], abs=5e-5)
        curves = figure_data(
            page, "chart", "(chart) => chart.curves.map((c) => [c.name, [...c.x], [...c.y]])"
        )[0]
        signs = {"lower": 1, "upper": -1}
        assert sum(signs[name[-5:]] * np.trapezoid(cp, x) for name, x, cp in curves) == pytest.approx(
            lift, rel=0.03
        )


@pytest.mark.parametrize(
    ("case", "overrides", "status", "verdict", "figure"),
    [
        (PIPE, ["time.steps=1000000000", "time.wall_limit=1 ms"], 5, "Interrupted.", "scene"),
        (
            PIPE,
            ["inlets.pipe_start.flow=40 mL/s", "solver={collision='bgk', turbulence='none'}"],
            3,
            "Failed.",
            "scene",
        ),
        (
            CYLINDER,
            [
                "grid.spacing=20 mm",
                "fluid.viscosity=1e-6 Pa*s",
                "solver={collision='bgk', turbulence='none'}",
            ],
            3,
            "Failed.",
            "pictures",
        ),
        (DIAMOND, ["grid.cells=[32, 16]", "solver.limit=20"], 6, "Not converged.", "pictures"),
        (
            SOD,
            ["initial.driver.pressure=1e6 Pa", "solver={second_smoothing=0, fourth_smoothing=0}"],
            3,
            "Failed.",
            "pictures",
        ),
    ],
    ids=["interrupted vessel", "failed vessel", "failed box", "unconverged gas", "failed gas"],
)
def test_a_run_that_went_wrong_says_so_first(browser, tmp_path, case, overrides, status, verdict, figure):
    with opened(browser, run(tmp_path, case, *overrides, status=status)) as page:
        assert page.inner_text(".verdict").startswith(verdict)
        assert (page.locator(".tile").count() > 0) == (status == 6)
        assert colourful(pixels(page, figure)) > 0.05


@pytest.mark.parametrize(
    ("case", "overrides"),
    [
        (PIPE, ["time.steps=200"]),
        (CYLINDER, ["grid.spacing=10 mm", "time.steps=200"]),
        (DIAMOND, ["grid.cells=[64, 32]", "time.steps=20"]),
    ],
    ids=["vessel", "box", "gas"],
)
def test_parts_draw_the_same_and_a_rerun_can_do_without(tmp_path, case, overrides):
    one, three = (
        re.findall("<figure.*?</figure>", run(tmp_path, case, *overrides, device=device).read_text())
        for device in ("cpu", "cpu,cpu,cpu")
    )
    assert len(one) > 2
    assert one == three
    assert not run(tmp_path, case, *overrides, "output.report=false").exists()


def test_inspect_shows_the_openings_and_overwrites_no_surface(browser, tmp_path):
    def corner(k, z):
        return f"vertex {math.cos(k % 24 * math.pi / 12)} {math.sin(k % 24 * math.pi / 12)} {z}\n"

    facets = [
        "facet normal 0 0 0\nouter loop\n"
        + "".join(corner(k + dk, z) for dk, z in corners)
        + "endloop\nendfacet\n"
        for k in range(24)
        for corners in ([(0, 0), (1, 0), (1, 5)], [(0, 0), (1, 5), (0, 5)])
    ]
    surface = tmp_path / "<b>pipe.stl"
    surface.write_text("solid\n" + "".join(facets) + "endsolid\n")
    for view in (surface, tmp_path / "missing/view.html"):
        assert bruit("inspect", surface, "--unit", "mm", "--view", view).returncode == 2
    done = bruit("inspect", surface, "--unit", "mm", "--json", "--view", tmp_path / "view.html")
    names = [opening["name"] for opening in json.loads(done.stdout)["openings"]]
    with opened(browser, tmp_path / "view.html") as page:
        assert page.inner_text("h1") == surface.name
        assert colourful(pixels(page, "scene")) > 0.1
        assert figure_data(page, "scene", "(scene) => scene.marks.map((mark) => mark.name)") == [names]
        assert page.locator("td:first-child").all_inner_texts() == names


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_bytes()


def test_a_slice_moves_and_the_cycle_plays(browser, fork):
    with opened(browser, fork) as page:
        page.get_by_role("button", name="Slice", exact=True).click()
        middle = pixels(page, "scene")
        assert colourful(middle) > 0.05
        page.get_by_label("Position").fill("0.2")
        assert changed(middle, pixels(page, "scene")) > 0.03

        page.get_by_role("button", name="Shear in the cycle").click()
        page.get_by_label("Time", exact=True).fill("0.25")
        systole = pixels(page, "scene")
        page.get_by_label("Time", exact=True).fill("0.6")
        assert changed(systole, pixels(page, "scene")) > 0.05
        page.get_by_role("button", name="Play").click()
        page.wait_for_function("() => document.querySelector('.player input').value !== '0.6'")
        page.get_by_role("button", name="Pause").click()


def test_pictures_and_charts_are_saved(browser, fork):
    with opened(browser, fork) as page:
        scene = page.locator("[data-kind=scene]")
        picture = Image.open(io.BytesIO(saved(page, scene.get_by_role("button", name="PNG"))))
        assert picture.width == 2400
        assert colourful(np.array(picture.convert("RGB"), dtype=int)) > 0.05

        chart = page.locator("[data-kind=chart]", has_text="mL/s").first
        header, *rows = csv.reader(saved(page, chart.get_by_role("button", name="CSV")).decode().splitlines())
        inflow = [float(row[header.index("trunk, mL/s")] or 0) for row in rows]
        assert max(inflow) == pytest.approx(
            1e6 * summary_of(fork)["openings"]["trunk"]["flow_m3_s"]["max"], 1e-3
        )
        drawing = ET.fromstring(saved(page, chart.get_by_role("button", name="SVG")))
        assert HOSTILE in [text.text for text in drawing.findall(".//{*}text")]
        assert max(path.get("d").count("L") for path in drawing.findall(".//{*}path")) > 20


def test_a_comparison_shows_two_walls_that_turn_together(browser, fork, tmp_path):
    other = run(tmp_path, FORK, "fluid.viscosity=8 cP", "geometry.tubes.trunk.points=[[0, 0, -4], [0, 0, 6]]")
    assert bruit("compare", fork.parent, other.parent, "--out", tmp_path / "both.html").returncode == 0
    with opened(browser, tmp_path / "both.html") as page:
        assert any("<i>across" in name for name in tiles(page))
        ends = page.locator(".colour-bar input").evaluate_all(
            "(inputs) => inputs.map((input) => input.value)"
        )
        assert len(ends) == 4 and ends[:2] == ends[2:]
        # Over each wall lie only its compass and its ruler.
        first, second = (stage.locator("canvas").last for stage in page.locator(".stage").all())
        assert first.evaluate("(canvas) => canvas.toDataURL()") == second.evaluate(
            "(canvas) => canvas.toDataURL()"
        )
        before = second.evaluate("(canvas) => canvas.toDataURL()")
        x, y = point_at(page, page.locator(".stage").first)
        page.mouse.down()
        page.mouse.move(x + 80, y)
        page.mouse.up()
        settle(page)
        assert second.evaluate("(canvas) => canvas.toDataURL()") != before
