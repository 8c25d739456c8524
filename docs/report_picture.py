"""Makes docs/report.png from a report:  python docs/report_picture.py coarctation.out/report.html"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright


def main(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path="/usr/bin/chromium",
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )
        page = browser.new_page(viewport={"width": 1220, "height": 680}, device_scale_factor=1.25)
        page.goto(report.absolute().as_uri())
        page.get_by_role("button", name="Streamlines").dispatch_event("click")
        bottom = page.locator("[data-kind=scene]").evaluate("(view) => view.getBoundingClientRect().bottom")
        shot = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 1220, "height": bottom + 16})
    # A palette makes the file a quarter of the size.
    picture = Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, kmeans=1)
    picture.save(Path(__file__).with_name("report.png"), optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
