"""The tests here need the estimate extra, so `make test-tables` runs them."""

from pathlib import Path

import pytest

from whyso.graphs.estimate_entry import has_extra

collect_ignore_glob = [] if has_extra() else ["*.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("tables")
