"""The comparisons in pictures, a few at a time."""

from collections.abc import Sequence

import streamlit as st

from shelf_workshop.charts.measures import MEASURES
from shelf_workshop.charts.spec import Chart
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.score_figures import AGAINST_IDEA, CAPTIONS, NOTES, Pictures
from shelf_workshop.widgets import text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form

_AT_ONCE = 6


def draw(desk: Desk, pictures: Pictures) -> None:
    items = {"seeds": pictures.study.seeds, "targets": pictures.targets}
    has = dict.fromkeys(("accuracy", "idea"), pictures.can_compare)
    has |= {kind: bool(found) for kind, found in {**items, "groups": pictures.groups}.items()}
    offered = {kind: caption for kind, caption in CAPTIONS.items() if has[kind]}
    form = Form(desk, "pictures", kind=next(iter(offered)), seeds=0, targets=0)
    with st.container(horizontal=True):
        form.select("kind", "Picture", offered, width=420)
        kind = form["kind"]
        if len(shown := items.get(kind, [])) > _AT_ONCE:
            starts = range(0, len(shown), _AT_ONCE)
            pages = {n: f"{n + 1} to {min(n + _AT_ONCE, len(shown))}" for n in starts}
            form.select(kind, f"Of the {len(shown)} {kind}", pages, width=200)
            shown = shown[form[kind] :][:_AT_ONCE]
    if shown:
        charts = [(pictures.study.items[i].id, pictures.item(i)) for i in shown]
    elif kind == "groups":
        charts = [(measure.name, pictures.across_groups(measure)) for measure in MEASURES]
    elif kind == "idea":
        charts = [(f"{a.name} and {b.name}", pictures.against(a, b)) for a, b in AGAINST_IDEA]
    else:
        charts = [("", pictures.against())]
    text.say(f"{charts[0][1].summary} {NOTES[kind]}" if shown else NOTES[kind], style="quiet")
    _in_pairs(charts, kind)


def _in_pairs(charts: Sequence[tuple[str, Chart]], kind: str) -> None:
    for first in range(0, len(charts), 2):
        for n, column in zip(
            range(first, len(charts)), st.columns(min(2, len(charts))), strict=False
        ):
            title, content = charts[n]
            with column:
                if title:
                    text.heading(title, 3)
                chart(content, f"{kind}-{n}")
