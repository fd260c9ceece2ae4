import re
from pathlib import Path

import pytest

from guiapp.ui.manual import PAGES

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))],
    ids=lambda path: path.name,
)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page_in_the_manuals_order():
    contents = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    listed = re.findall(r"\(docs/([\w-]+)\.md\)", contents)
    assert listed == [stem for stems in PAGES.values() for stem in stems]
    assert sorted(listed) == sorted(page.stem for page in (ROOT / "docs").glob("*.md"))
