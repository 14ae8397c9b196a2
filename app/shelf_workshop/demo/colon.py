"""An appraisal on real data, with fictional experts.

`colon.csv` holds two arms of the trial of adjuvant treatment for colon cancer by Laurie and others
(1989) and Moertel and others (1990), as distributed with R's survival package (LGPL). The workshop
starts with its first three years, and the whole file is the later data cut.
"""

from pathlib import Path

import pandas as pd

from elicitation_core import Arm
from elicitation_core.survival.characteristics import AGE, SEX
from elicitation_core.survival.correlation import endpoint_correlation
from elicitation_core.survival.evidence import DAYS
from shelf_workshop.demo.cast import Character, Opinion
from shelf_workshop.workshop.commands import comparators, data, panel, setup
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.practice import GBSG2_ARM
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.datasets import TrialPart, by_trial
from shelf_workshop.workshop.questions.endpoints import OVERALL, Endpoint
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store

TITLE = "Adjuvant treatment of colon cancer (fictional demo)"
PURPOSE = (
    "To judge overall and recurrence-free survival at seven years, with and without adjuvant "
    "levamisole and 5-FU, from a trial whose data stop at three years, so that survival curves can "
    "be chosen for a partitioned survival model."
)
POPULATION = (
    "Adults who have had surgery for stage III colon cancer, like those in the trial of Laurie and "
    "others (1989) and Moertel and others (1990)."
)
RECRUITMENT = (
    "The five experts are fictional. They stand for a panel chosen to cover oncology, surgery, "
    "follow-up and the care of older patients."
)
FILE = Path(__file__).parent / "colon.csv"
CUT_YEARS, TARGET_YEARS = 3, 7
LATER_CUT = "Whole follow-up"
ENDPOINTS = {"os": OVERALL, "rfs": Endpoint(kind="recurrence_free")}
CONTROL, TREATED = "observation", "levamisole and 5-FU"
FEW, MANY = "up to 4 positive nodes", "over 4 positive nodes"
# The middle of the fictional panel's views, in percent: overall, and then recurrence-free.
_MIDDLE = {
    CONTROL: (44, 37),
    TREATED: (56, 51),
    f"{CONTROL}, {FEW}": (52, 44),
    f"{TREATED}, {FEW}": (63, 58),
    f"{CONTROL}, {MANY}": (24, 19),
    f"{TREATED}, {MANY}": (36, 31),
}


def _opinions(
    lean: int, spread: int, reasons: tuple[str, str], practice: Opinion
) -> dict[str, Opinion]:
    """Return an expert's opinions, with medians `lean` points from the middle of the panel's."""
    opinions = {GBSG2_ARM: practice}
    for group, middles in _MIDDLE.items():
        for endpoint, middle, reason in zip(ENDPOINTS.values(), middles, reasons, strict=True):
            values = " ".join(str(middle + lean + steps * spread) for steps in (-3, -1, 0, 1, 2))
            opinions[f"{endpoint.name} ({group})"] = Opinion(values, reason)
    return opinions


CAST = (
    Character(
        "Dr Aspen (fictional)",
        "Medical oncologist",
        expertise="Has treated colorectal cancer for twenty years.",
        interests="None.",
        opinions=_opinions(
            -3,
            4,
            (
                "Most who have relapsed by three years will not reach seven.",
                "Recurrences slow down after three years, but they do not stop.",
            ),
            Opinion("28 38 42 46 55", "Recurrences keep coming for years."),
        ),
        revisions={},
    ),
    Character(
        "Dr Beech (fictional)",
        "Colorectal surgeon",
        expertise="Leads a regional bowel cancer service.",
        interests="Has advised the maker of another chemotherapy.",
        opinions=_opinions(
            3,
            3,
            (
                "Surgery for a single metastasis now saves some of those who relapse.",
                "I rarely see a first recurrence after five years.",
            ),
            Opinion("30 42 48 54 65", "The risk should ease after the second year."),
        ),
        revisions={},
    ),
    Character(
        "Dr Holly (fictional)",
        "Geriatrician",
        expertise="Assesses older patients before and after cancer treatment.",
        interests="None.",
        opinions=_opinions(
            -4,
            4,
            (
                "By seven years, deaths from other causes matter at these ages.",
                "Deaths without recurrence count here too, and they will rise.",
            ),
            Opinion("25 37 44 51 62", "It is not my field, so I am unsure."),
        ),
        revisions={},
    ),
    Character(
        "Dr Cedar (fictional)",
        "Clinical oncologist",
        expertise="Has run several trials of adjuvant chemotherapy.",
        interests="Investigator on a trial of the test treatment.",
        opinions=_opinions(
            1,
            3,
            (
                "Survival should draw close to recurrence-free survival as time passes.",
                "About four in five recurrences come in the first three years.",
            ),
            Opinion("40 48 52 56 64", "The early relapses are behind them."),
        ),
        revisions={},
    ),
    Character(
        "Dr Larch (fictional)",
        "Gastroenterologist",
        expertise="Runs a follow-up clinic for people treated for bowel cancer.",
        interests="None.",
        opinions=_opinions(
            0,
            4,
            (
                "The curve is still falling at three years, and I expect it to ease slowly.",
                "Those who are clear at three years mostly stay clear in my clinic.",
            ),
            Opinion("30 40 45 50 60", "I would expect a slow, steady fall."),
        ),
        revisions={},
    ),
)


def trial(cut_years: float | None = CUT_YEARS) -> list[TrialPart]:
    """Return the colon cancer trial's data for each endpoint and subgroup, cut at `cut_years`."""
    patients, parts = pd.read_csv(FILE), []

    def arm_of(rows: pd.DataFrame, prefix: str) -> Arm:
        arm = Arm(rows[f"{prefix}_days"] / DAYS["years"], rows[f"{prefix}_event"])
        return arm if cut_years is None else arm.cut(cut_years)

    for prefix, endpoint in ENDPOINTS.items():
        for subgroup in ("", FEW, MANY):
            rows = patients[patients.nodes == subgroup] if subgroup else patients
            arms, kept, correlations = {}, {}, {}
            for name in (CONTROL, TREATED):
                own = rows[rows.arm == name]
                arms[name] = arm_of(own, prefix)
                kept[name] = {AGE: tuple(map(float, own.age)), SEX: tuple(own.sex)}
                if endpoint != OVERALL:
                    correlations[name] = endpoint_correlation(arms[name], arm_of(own, "os"))
            parts.append(TrialPart(arms, endpoint, subgroup, kept, correlations=correlations))
    return parts


def create(store: Store) -> Workshop:
    """Create the colon cancer demo workshop, with its trial, quantities and fictional experts."""
    workshop = store.create(TITLE, fictional=True)

    def send(command: Command) -> None:
        workshop.send(workshop.state.seat("facilitator"), command)

    send(setup.describe(workshop.state.details.title, PURPOSE, POPULATION, RECRUITMENT))
    send(data.add_trial("Adjuvant colon cancer trial", "years", *trial()))
    (trial_id,) = by_trial(workshop.state.datasets.values())
    send(comparators.name_comparator(trial_id, TrialArm(trial=trial_id, arm=CONTROL)))
    for facts in [facts for facts in workshop.state.datasets.values() if not facts.subgroup]:
        for arm in facts.arms:
            survival = Survival(
                dataset=facts.digest, arm=arm.name, time_unit="years", target=TARGET_YEARS
            )
            send(setup.define_quantity(survival))
            send(setup.choose_scenario(workshop.state.order[-1], start=2))
    for character in CAST:
        send(panel.add_expert(character.name))
    return workshop
