"""Remakes the picture of the page: python screenshot.py FILE"""

import sys
import tempfile
from pathlib import Path

from browsing import button, chromium, expect, region
from running import serving

MOST_BYTES = 200_000
ROWS_SHOWN = 3

with (
    tempfile.TemporaryDirectory() as home,
    serving({"WHYSO_HOME": home, "WHYSO_MODEL": ""}) as url,
    chromium() as browser,
):
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(url)
    # Twice, so that the time shown is not that of loading the reader.
    for example in ("A common cause", "An instrument"):
        button(page, example).click()
        expect(region(page, "Verdict")).to_be_visible()
    page.mouse.move(0, 0)
    cut = page.get_by_role("row").nth(ROWS_SHOWN + 1).bounding_box()["y"]
    frame = {"x": 0, "y": 0, "width": 1280, "height": cut}
    picture = page.screenshot(full_page=True, clip=frame)
assert len(picture) < MOST_BYTES, f"The picture has {len(picture):,} bytes."
Path(sys.argv[1]).write_bytes(picture)
