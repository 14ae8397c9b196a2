import re

from tests.figures import ROOT


def test_the_examples_in_the_python_manual_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, names)
    assert round(names["band"].upper, 5) == 0.23256


def test_every_link_in_the_manual_leads_to_a_file():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
