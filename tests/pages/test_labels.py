"""Which of users' names can go on a button, whose label is read as Markdown."""

import pytest

from shelf_workshop.widgets.labels import is_plain


@pytest.mark.parametrize("name", ["Lev+5FU", "FOLFOX-4", "2.5 mg i.v.", "Arm A - high", "“trt_1”"])
def test_ordinary_names_can(name):
    assert is_plain(name)


@pytest.mark.parametrize(
    "name", ["*a*", "_a_", "www.example.org", "a@b.org", ":red[a]", "$a$", "1. a", "+ a", "a -> b"]
)
def test_names_that_markdown_would_change_cannot(name):
    assert not is_plain(name)
