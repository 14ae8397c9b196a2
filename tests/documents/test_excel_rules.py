"""Rules that Excel and R need, and that LibreOffice and the schemas would let pass."""

import ast
import re
import zipfile
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from xlsxwriter.utility import xl_cell_to_rowcol

import shelf_workshop
from shelf_workshop.documents.economic_workbook.about import MACRO
from shelf_workshop.workshop.service.store import Store
from tests.documents.spreadsheets import MAIN, Book, recalculated
from tests.documents.test_economic_workbook import in_python
from tests.documents.workbooks import (
    FORMS,
    KINDS,
    MODELS,
    RESULTS,
    every_workbook,
    waning_and_pairs,
)
from tests.figures import ROOT
from tests.forms import words


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("workbooks"))
    yield {kind: Book(content) for kind, content in every_workbook(store).items()}
    store.close()


@pytest.fixture(scope="module")
def calculated(books, tmp_path_factory):
    """The same workbooks, after LibreOffice has worked out every formula from nothing."""
    emptied = [book.changed({}) for book in books.values()]
    return dict(zip(books, recalculated(emptied, tmp_path_factory.mktemp("calc")), strict=True))


def formulas(book):
    return {at: cell for at, cell in book.cells.items() if cell.find(f"{MAIN}f") is not None}


def test_these_tests_know_every_module_that_writes_a_workbook():
    writers = set()
    for path in Path(shelf_workshop.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "xlsxwriter.Workbook":
                writers.add(path.name)
    assert writers == {"writing.py", "spreadsheet.py", "excel.py"}


@pytest.mark.parametrize("kind", KINDS)
def test_no_formula_is_too_long_for_excel_or_shared_across_sheets(books, kind):
    assert books[kind].cells
    stated, sharing = {}, defaultdict(list)
    for at, cell in formulas(books[kind]).items():
        formula = cell.find(f"{MAIN}f")
        if formula.attrib:
            assert formula.get("t") == "shared", at
            sharing[at[0], formula.get("si")].append(at[1])
            if formula.text is None:
                continue
            assert "!" not in formula.text and formula.get("ref").startswith(f"{at[1]}:"), at
            stated[at[0], formula.get("si")] = formula.get("ref")
        assert 0 < len(formula.text) <= 8192, at
        assert all(len(text) <= 255 for text in re.findall(r'"([^"]*)"', formula.text)), at
    assert stated == {key: f"{cells[0]}:{cells[-1]}" for key, cells in sharing.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_every_row_and_cell_has_its_address(books, kind):
    for sheet in books[kind].sheets.values():
        for row in sheet.iter(f"{MAIN}row"):
            assert all(re.fullmatch(f"[A-Z]+{row.attrib['r']}", c.get("r", "")) for c in row)
        # Some readers trust the stated extent, and Excel refuses cells that are out of order.
        places = [xl_cell_to_rowcol(cell.get("r")) for cell in sheet.iter(f"{MAIN}c")]
        corner = xl_cell_to_rowcol(sheet.find(f"{MAIN}dimension").get("ref").split(":")[-1])
        assert places == sorted(set(places)) and (np.reshape(places, (-1, 2)) <= corner).all()


@pytest.mark.parametrize("kind", KINDS)
def test_every_formula_is_stored_with_the_value_that_it_calculates(books, calculated, kind):
    for at, cell in formulas(books[kind]).items():
        stored, fresh = (c.findtext(f"{MAIN}v") for c in (cell, calculated[kind].cells[at]))
        assert stored and cell.get("t", "n") == calculated[kind].cells[at].get("t", "n"), at
        if cell.get("t"):
            assert stored == fresh, at
        else:
            assert float(stored) == pytest.approx(float(fresh), rel=1e-8, abs=1e-8), at


def test_a_form_says_back_its_values_without_being_calculated(books):
    assert "Your ranges then appear here." in words(books["blank form"].content)
    # 14 − 9 × 80/70, and the lower quartile and median of beta(4.2, 25.8).
    for sentence in ("from 9.5% to 12%", "from 3.7% to 14%", "from 9.4% to 13.2%", "20 chips are"):
        assert sentence in words(books["answered form"].content)
    for sentence in ("must be above your lower quartile", "75.5% is shared out. It must come"):
        assert sentence in words(books["form with mistakes"].content)
    assert "from 1250 to 2000.5" in words(books["form in pounds"].content)


@pytest.mark.parametrize("kind", KINDS)
def test_every_part_is_well_formed_and_users_text_is_not_markup(books, kind):
    with zipfile.ZipFile(BytesIO(books[kind].content)) as parts:
        for name in parts.namelist():
            if name.endswith(".xml"):
                assert ElementTree.fromstring(parts.read(name)).find(f".//{MAIN}r") is None, name


@pytest.mark.parametrize("kind", KINDS)
def test_defined_names_are_ones_that_excel_allows(books, kind):
    names = [name.get("name") for name in books[kind].workbook.iter(f"{MAIN}definedName")]
    assert names and len(set(names)) == len(names)
    for name in names:
        assert re.fullmatch(r"[a-z]\w{1,254}", name, re.ASCII)
        assert not re.fullmatch(r"[a-z]{1,3}\d+|r\d*c\d*", name), "It would be read as an address."


@pytest.mark.parametrize("kind", [*MODELS, *FORMS])
def test_validation_rules_name_no_other_sheet_and_fit_excels_limit(books, kind):
    sheets = books[kind].sheets.values()
    rules = [rule.text for sheet in sheets for rule in sheet.iter(f"{MAIN}formula1")]
    assert rules and all("!" not in rule and len(rule.strip('"')) <= 255 for rule in rules)


@pytest.mark.parametrize("kind", [*MODELS, *FORMS])
def test_every_input_has_a_defined_name(books, kind):
    book = books[kind]
    assert book.inputs and book.inputs <= set(book.names.values())


@pytest.mark.parametrize("kind", MODELS)
def test_every_input_is_on_the_sheet_of_the_data_table(books, kind):
    book = books[kind]
    assert {sheet for sheet, _ in book.inputs} == {book.names["psa_table"][0]} == {"Control"}
    assert book.names["draw"] in book.inputs
    column, row = re.fullmatch(r"([A-Z])(\d+)", book.names["draw"][1]).groups()
    assert f"give ${column}${row} as the column input cell" in book.said("With a data table")


@pytest.mark.parametrize("kind", MODELS)
def test_every_life_year_has_a_defined_name(books, kind):
    book = books[kind]
    areas = {at for at, c in formulas(book).items() if "SUMPRODUCT(Surv" in c.findtext(f"{MAIN}f")}
    assert areas and areas == {
        at for name, at in book.names.items() if re.search(r"life_years.*_\d", name)
    }


@pytest.mark.parametrize("kind", FORMS)
def test_a_forms_results_have_defined_names(books, kind):
    shown = {at for at in formulas(books[kind]) if at[0] != "Workings"}
    assert shown == {at for name, at in books[kind].names.items() if name.endswith("_summary")}


@pytest.mark.parametrize("kind", RESULTS)
def test_each_table_of_results_has_a_defined_name(books, kind):
    book = books[kind]
    assert [sheet for sheet, _ in map(book.names.get, sorted(book.names))] == sorted(
        book.sheets, key=str.lower
    )
    assert book.named("table_judgements") == book.rows("Judgements")


def test_the_names_and_the_macro_are_as_documented(books):
    book = books["every switch"]
    manual = (ROOT / "docs" / "economic-model.md").read_text(encoding="utf-8")
    notes = [row[1] for row in book.rows("About")]
    assert MACRO in manual and MACRO in "\n".join(notes)
    for text in (manual, " ".join(map(book.said, ["Inputs", "Results", "States"]))):
        assert set(re.findall(r"\b[a-z_]+_\d\b", text)) <= set(book.names)


def test_each_draw_gives_the_table_the_life_years_that_python_does(tmp_path):
    request, book = waning_and_pairs()
    table, (alive, free, control) = book.named("psa_table"), request.rows.among.curves
    assert [row[0] for row in table] == list(range(21))
    assert {cell for row in table[1:] for cell in row[1:]} == {""}
    top, _ = xl_cell_to_rowcol(book.names["psa_table"][1].split(":")[0])
    assert book.rows("Control")[top - 1][5:9] == [
        "Curve 3: life-years",
        "Curve 3: discounted life-years",
        "Alive after an event (curves 2 and 1): life-years",
        "Alive after an event (curves 2 and 1): discounted life-years",
    ]
    draws, years = (1, 20), request.times(alive)
    files = [book.changed({book.names["draw"][1]: draw}) for draw in draws]
    for draw, found in zip(draws, recalculated(files, tmp_path), strict=True):
        whole, part, other = (
            in_python(request, c, "weibull", draw) for c in (alive, free, control)
        )
        part = np.minimum(part, whole)
        areas = [
            np.trapezoid(survival * rate**-years, years)
            for survival in (whole, part, other, whole - part)
            for rate in (1, 1.035)
        ]
        assert found.named("psa_table")[0] == pytest.approx([draw, *areas], abs=1e-8)
        assert found.named("discounted_life_years_3") == [[pytest.approx(areas[5], abs=1e-8)]]
        assert np.ravel(found.named("after_event_2")) == pytest.approx(whole - part, abs=1e-8)
