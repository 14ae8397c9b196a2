"""Makes one of each kind of Excel file that the product writes."""

from unittest.mock import patch

from scipy import stats

from elicitation_core.survival.selection import Analysis
from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.demo import colon
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import data, later_cuts, privacy, reporting, setup
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.queries.curve_set import EndpointPair, Waning
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.documents import test_economic_workbook as economic
from tests.documents.test_workbook_switches import every_switch
from tests.forms import Post, answer
from tests.meeting import ANSWERS, METHODS, NAMES, General, Meeting, Related, chips, typed
from tests.workshop.test_marker import picture

MODELS = [
    "waning and pairs",
    "every switch",
    "own curves and later times",
    "every model",
    "far tails",
    "appraisal",
    "later cut",
]
RESULTS = ["results", "redacted results"]
FORMS = [
    *(f"{name}, round {number}" for name in PROTOCOLS for number in (1, 2)),
    "blank form",
    "answered form",
    "form with mistakes",
    "form in pounds",
    "relations form",
    "approval form",
]
KINDS = [*MODELS, *RESULTS, *FORMS]


def waning_and_pairs():
    """Return the request and the workbook for two endpoints of a treatment, and its comparator."""

    def cell(kind, name, rio):
        analysis = Analysis(
            economic.arm(kind, name), rio, 7, 40, "years", background=economic.TABLE
        )
        return economic.curve(analysis, "weibull", "lnorm", name=f"{kind} {name}")

    alive = cell("overall", colon.TREATED, stats.beta(45, 55))
    free = cell("recurrence_free", colon.TREATED, stats.beta(42, 58))
    control = cell("overall", colon.CONTROL, economic.RIO)
    ties = {"pairs": [EndpointPair(free, alive, 0.8)], "wanings": [Waning(alive, control, 5, 9.5)]}
    return economic.made([alive, free, control], **ties)


def _models():
    yield "waning and pairs", waning_and_pairs()[1].content
    yield "every switch", every_switch()[1].content
    for name, (curves, _) in {
        "own curves and later times": economic.every_kind_of_curve(),
        "every model": economic.every_model(economic.arm(), economic.RIO),
        "far tails": economic.hard_cases(),
    }.items():
        yield name, economic.made(curves, n=3)[1].content


def _exports(store):
    m = Appraisal.prepared(store, subgroups=("",), experts=2)
    m.lead(data.set_life_table(LIFE_TABLE))
    m.until("record")
    trial = next(iter(m.state.datasets.values())).trial_id
    parts = [part for part in colon.trial(5) if not part.subgroup]
    m.lead(later_cuts.add_cut(trial, "Five years", "years", *parts))
    (cut,) = m.state.later_cuts
    for kind in ("overall", "recurrence_free"):
        m.choose_models(m.cell(kind), 15)
    m.choose_models(m.cell("overall"), 15, OnCut(cut, False))

    def get(name, **options):
        return download(name, m.workshop, m.state.seat("facilitator"), options)[1]

    yield "appraisal", get("workbook.xlsx", cycle="1", n="20")
    yield "later cut", get("workbook.xlsx", cycle="1", n="20", cut=cut)
    yield "results", get("results.xlsx")
    m.lead(privacy.mark_confidential(m.cell("overall"), True))
    yield "redacted results", get("results.xlsx", redacted="1")
    m.lead(reporting.send_draft())
    yield "approval form", Post(m).form(m.experts[0])


def _protocols_forms(store):
    for name, protocol in PROTOCOLS.items():
        m = Meeting.prepared(store, NAMES[:2], protocol)
        rounds = [step for step in m.state.steps.values() if step.is_round]
        # A protocol with one round has no second form, so its first stands in.
        for number, step in enumerate([rounds[0], rounds[-1]], 1):
            yield f"{name}, round {number}", Post(m.until(step.id)).form(m.experts[0])


def _methods_forms(store):
    m = General.about(store)
    for name, method in METHODS.items():
        m.lead(setup.define_quantity(PROPORTION, name, "<r>Defined.</r>", method))
    post, expert = Post(m.until("individual")), m.invite("Dr New (fictional)", joins=False)
    yield "blank form", post.form(expert)
    good = {q.id: answer(ANSWERS[q.method.format](0)) for q in m.state.quantities}
    good[m.quantity] = answer(typed(("4%", "9,5", "12", "15.25", " 22")))
    post.reply(expert, good)
    yield "answered form", post.form(expert)

    mistakes = {
        "quartiles": typed((4, 13, 12, 15, 22)),
        "tertiles": typed(("", "1/4", "ten", 17, 40)),
        "quantiles": typed((5, 5, 5, 5, 5)),
        "intervals": chips(25, 30.5, "x", 20),
        "roulette": chips(5, "", 4),
        "prior_sample": {"estimate": "100", "size": "30"},
        "four_step": ANSWERS["four_step"](0) | {"confidence": "0"},
    }
    post.reply(m.experts[0], {q.id: mistakes[q.method.format] for q in m.state.quantities})
    yield "form with mistakes", post.form(m.experts[0])

    m = General.about(store, Scale.of("positive", "£")).until("individual")
    Post(m).reply(m.experts[0], {"answer": typed(("£900", "1,250", "2000.5", "£3,000", 9000))})
    yield "form in pounds", Post(m).form(m.experts[0])

    m = Related.in_every_way(store).until("individual")
    m.answer_everything()
    yield "relations form", Post(m).form(m.experts[0])


def every_workbook(store):
    """Return the content of each of `KINDS`."""
    with patch.object(matplotlib_backend, "image", return_value=picture()):
        return dict(
            [*_models(), *_exports(store), *_protocols_forms(store), *_methods_forms(store)]
        )
