"""Writes a document as one HTML file that loads nothing."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from elicitation_core.charts import on_paper
from elicitation_core.charts.spec import Chart
from elicitation_core.report.document import Document


def _data_uri(chart: Chart) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(on_paper.image(chart, 'svg')).decode()}"


def write(document: Document) -> bytes:
    templates = Environment(
        loader=PackageLoader("elicitation_core.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    template = templates.get_template("document.html.jinja")
    page = template.render(doc=document, data_uri=_data_uri, kind=lambda b: type(b).__name__)
    return page.encode()
