"""A survival workshop on real data, with fictional experts.

`veteran.csv` is the Veterans' Administration lung cancer trial (Kalbfleisch and Prentice, 1980),
as distributed with R's survival package.
"""

from pathlib import Path

from elicitation_core import read_survival
from shelf_workshop.demo.cast import Character, Opinion
from shelf_workshop.workshop.commands import comparators, data, panel, setup
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.practice import GBSG2_ARM
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.datasets import TrialPart, by_trial
from shelf_workshop.workshop.questions.endpoints import OVERALL
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store

TITLE = "Survival in advanced lung cancer (fictional demo)"
STANDARD, TEST = (f"{OVERALL.name} ({arm})" for arm in ("standard", "test"))
CAST = (
    Character(
        "Dr Oak (fictional)",
        "Medical oncologist",
        expertise="Has treated advanced lung cancer for twenty years.",
        interests="None.",
        opinions={
            STANDARD: Opinion("2 7 9 11 14", "Most of those left are already progressing."),
            TEST: Opinion("4 10 13 16 22", "The early deaths leave a fitter group behind."),
            GBSG2_ARM: Opinion("28 38 42 46 55", "Recurrences keep coming for years."),
        },
        revisions={
            STANDARD: Opinion(
                "2 7 10 12 17", "I had given the slow-growing tumours too little weight."
            )
        },
    ),
    Character(
        "Dr Pine (fictional)",
        "Respiratory physician",
        expertise="Leads a regional lung cancer service.",
        interests="Has advised the maker of another chemotherapy.",
        opinions={
            STANDARD: Opinion("5 10 12.5 15 21", "I expect the risk to stay much as it is."),
            TEST: Opinion("5 11 14 17 24", "The curve is flattening, but on few patients."),
            GBSG2_ARM: Opinion("30 42 48 54 65", "The risk should ease after the second year."),
        },
        revisions={},
    ),
    Character(
        "Dr Rowan (fictional)",
        "Consultant in palliative medicine",
        expertise="Cares for most of a region's patients in their last months.",
        interests="None.",
        opinions={
            STANDARD: Opinion("6 12 15 18 25", "Supportive care keeps some going for months."),
            TEST: Opinion("3 9 12 16 23", "Late toxicity may undo the early advantage."),
            GBSG2_ARM: Opinion("25 37 44 51 62", "It is not my field, so I am unsure."),
        },
        revisions={},
    ),
    Character(
        "Dr Willow (fictional)",
        "Clinical oncologist",
        expertise="Has run several trials of chemotherapy.",
        interests="Investigator on a trial of the test treatment.",
        opinions={
            STANDARD: Opinion("9 16 19 22 28", "Those alive at five months are the fittest."),
            TEST: Opinion("8 15 18 21 28", "Responders seem to keep their response."),
            GBSG2_ARM: Opinion("46 53 56 59 66", "The early relapses are behind them."),
        },
        revisions={},
    ),
)


def create(store: Store) -> Workshop:
    """Create the lung cancer demo workshop, with its trial, quantities and fictional experts."""
    workshop = store.create(TITLE, fictional=True)

    def send(command: Command) -> None:
        workshop.send(workshop.state.seat("facilitator"), command)

    send(
        setup.describe(
            workshop.state.details.title,
            purpose="To judge survival at 250 days on standard and on test chemotherapy, from a "
            "trial whose data stop at 150 days, so that a survival curve can be chosen for an "
            "economic model.",
            population="Men with advanced, inoperable lung cancer, like those in the Veterans' "
            "Administration trial (Kalbfleisch and Prentice, 1980).",
            recruitment="The four experts are fictional. They stand for a panel chosen to cover "
            "oncology, respiratory medicine and palliative care.",
        )
    )
    arms = read_survival(Path(__file__).parent / "veteran.csv")
    send(data.add_trial("Veterans' lung cancer trial", "days", TrialPart(arms, OVERALL)))
    (trial,) = by_trial(workshop.state.datasets.values())
    send(comparators.name_comparator(trial, TrialArm(trial=trial, arm="standard")))
    (dataset,) = workshop.state.datasets
    for arm in arms:
        survival = Survival(dataset=dataset, arm=arm, time_unit="days", target=250, cut=150)
        send(setup.define_quantity(survival))
        send(setup.choose_scenario(workshop.state.order[-1], start=100))
    for character in CAST:
        send(panel.add_expert(character.name))
    return workshop
