"""Times the download of everyone's forms, and the taking in of their replies."""

import tempfile
import time
from pathlib import Path

from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import meeting, panel, setup
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import Appraisal
from tests.forms import HOMEWORK, Post, answer, filled, unzipped
from tests.meeting import AGREEING, typed


def measure(store, experts, quantities):
    m = Appraisal.prepared(store, experts=0)
    usual = {q: m.usual_values(q) for q in m.state.order}
    for number in range(quantities - len(usual)):
        m.lead(setup.define_quantity(PROPORTION, f"P{number}", "Defined."))
        usual[m.state.order[-1]] = [value + number for value in AGREEING[0]]
    m.lead(panel.add_experts([f"Fictional {number}" for number in range(experts)]))
    m.lead(meeting.open_own_time())
    post, began = Post(m), time.perf_counter()
    archive = download("forms.zip", m.workshop, post.seat, {})[1]
    making = time.perf_counter() - began
    sent = [form for name, form in unzipped(archive).items() if name.endswith(".xlsx")]
    replies = [
        filled(form, HOMEWORK | {q: answer(typed(v + k / 10 for v in usual[q])) for q in usual})
        for k, form in enumerate(sent)
    ]
    began = time.perf_counter()
    for reply in replies:
        post.take(reply)
    taking, saved = time.perf_counter() - began, sum(len(e.judged) for e in m.state.targets)
    print(
        f"{experts} × {quantities}: download {making:.1f} s, {len(archive) / 1e6:.1f} MB; "
        f"{saved} answers taken in, {taking:.1f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        opened = Store(Path(folder))
        measure(opened, 5, 8)
        measure(opened, 30, 30)
        opened.close()
