"""Makes a picture for the manual from a report.

python docs/report_picture.py coarctation.out/report.html
python docs/report_picture.py aneurysm.out/report.html aneurysm.png Slice Age
python docs/report_picture.py fontan.out/report.html fontan.png Slice "Tracer hepatic"
python docs/report_picture.py coronary.out/report.html coronary.png
python docs/report_picture.py stent.html coarctation.png
python docs/report_picture.py shock.out/report.html airfoil.png
"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright


def main(report: str, name: str = "report.png", button: str = "", choice: str = "") -> None:
    """The picture of the report itself has the whole top of the page, and the others only a view."""
    is_whole = name == "report.png"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path="/usr/bin/chromium",
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )
        page = browser.new_page(
            viewport={"width": 1220, "height": 680}, device_scale_factor=1.25 if is_whole else 0.75
        )
        page.goto(Path(report).absolute().as_uri())
        if button or is_whole:
            page.get_by_role("button", name=button or "Streamlines").dispatch_event("click")
        if choice:
            page.get_by_label("Show").select_option(label=choice)
        top, bottom = page.locator("[data-kind=scene], [data-kind=pictures]").last.evaluate(
            "(view) => ['top', 'bottom'].map((side) => view.getBoundingClientRect()[side] + scrollY)"
        )
        top = 0 if is_whole else top - 16
        shot = page.screenshot(
            full_page=True, clip={"x": 0, "y": top, "width": 1220, "height": bottom + 16 - top}
        )
    # A palette makes the file a quarter of the size.
    picture = Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, kmeans=1)
    picture.save(Path(__file__).with_name(name), optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
