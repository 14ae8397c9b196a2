"""A panel, as people paste it."""

import pytest

from elicitation_core import InputError
from shelf_workshop.files.panel_list import parse_names

BOTH = ["Ann Oak", "Bo O'Elm"]


@pytest.mark.parametrize(
    "pasted",
    [
        "Ann Oak\r\n\r\n  Bo O'Elm \r\n",
        "Ann Oak; Bo O'Elm;",
        "1. Ann Oak\n2) Bo O'Elm",
        "•\tAnn Oak\n•\tBo O'Elm",
        "- Ann Oak,\n- Bo O'Elm",
        "To: Ann Oak <ann@example.org>; 'Bo O'Elm' <bo.o'elm@example.org>",
        'Ann Oak <ann@example.org>, "Bo O\'Elm" <bo@example.org>',
        "Ann Oak [mailto:ann@example.org]\nBo\xa0O'Elm (bo@example.org)",
        "Ann Oak, ann@example.org\nBo O'Elm - bo@example.org",
        "Ann Oak;ann@example.org\nBo O'Elm;bo@example.org",
        "Ann Oak\tann@example.org\nBo O'Elm\t",
        "ann@example.org\tAnn Oak\nbo@example.org\tBo O'Elm",
        "Name\tEmail\nAnn Oak\tann@example.org\nBo O'Elm\tbo@example.org",
        "Clinician\tE-mail address\nAnn Oak\tann@example.org\nBo O'Elm\tbo@example.org",
        "Name\nAnn Oak\nBo O'Elm",
        "Ann\tOak\nBo\tO'Elm",
        "Surname\tFirst name\tHospital\nOak\tAnn\tNorth\nO'Elm\tBo\tSouth",
        "Name\tTitle\nAnn Oak\tSurgeon\nBo O'Elm\tNurse",
        "1\tAnn Oak\tMedical oncologist\n2\tBo O'Elm\tSurgeon",
    ],
)
def test_each_layout_gives_the_names_alone(pasted):
    assert parse_names(pasted) == BOTH


@pytest.mark.parametrize(
    ("pasted", "names"),
    [
        ("Oak, Ann <a@example.org>; Elm, Bo <b@example.org>", ["Oak, Ann", "Elm, Bo"]),
        ("Dr\tAnn\tOak\nProf.\tBo\tElm", ["Dr Ann Oak", "Prof. Bo Elm"]),
        ("Ann Oak, MD", ["Ann Oak, MD"]),
        ('"Ann Oak, North Hospital"', ["Ann Oak, North Hospital"]),
        ("Dr Oak (fictional)\nDr Oak (fictional)", ["Dr Oak (fictional)"] * 2),
        (" \n", []),
    ],
)
def test_a_name_is_kept_as_it_was_written(pasted, names):
    assert parse_names(pasted) == names


@pytest.mark.parametrize(
    ("pasted", "why"),
    [
        ("Ann Oak <a@example.org>; bo@example.org", "“bo@example.org” has no name"),
        ("Ann Oak; bo@example.org; Cy Ash", "“bo@example.org” has no name"),
        ("Ann Oak\ta@example.org\n\tbo@example.org", "“bo@example.org” has no name"),
        ("Ann Oak, Bo Elm, Cy Ash", "one person or several"),
        ("Ann Oak\tBo Elm\tCy Ash", "one person or several"),
    ],
)
def test_nobody_is_dropped_or_run_together_in_silence(pasted, why):
    with pytest.raises(InputError, match=why):
        parse_names(pasted)
