"""Each result beside the linear pool, and the pool without each expert in turn."""

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import cells, influence
from shelf_workshop.widgets import memory, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.service.live import Workshop


def section(desk: Desk) -> None:
    """Draw each result beside the linear pool, and the pool without each expert in turn."""
    checked = memory.remembered(
        "pools", desk.version, lambda: [*influence.checked(desk.query(Workshop.session))]
    )
    found = {each.findings.quantity.id: each for each in checked}
    text.heading(influence.TITLE)
    if not found:
        text.say(
            "Once a quantity judged by two or more experts has a result, you can compare it here "
            "with the linear pool of their distributions, leaving out each expert in turn."
        )
        return
    text.say(influence.METHOD)
    text.table(influence.table(list(found.values())))
    text.say(
        "This table also appears in the record. Experts have the record's letters, which differ "
        "from those used in the meeting.",
        style="quiet",
    )
    form = Form(desk, "influence", which=next(iter(found)))
    titles = {quantity: cells.title(each.findings.quantity) for quantity, each in found.items()}
    form.select("which", "Show details for", titles)
    content = found[form["which"]].chart
    text.say(content.summary)
    chart(content, "influence")
