"""Writes a document as one HTML file that loads nothing."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from elicitation_core.charts import on_paper
from elicitation_core.charts.spec import Chart
from elicitation_core.report.document import Attached, Document


def _data_uri(shown: Chart | Attached) -> str:
    if isinstance(shown, Chart):
        kind, content = "image/svg+xml", on_paper.image(shown, "svg")
    elif shown.attachment.is_picture:
        kind, content = "image/png", shown.picture()
    else:
        kind, content = "application/octet-stream", shown.content
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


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
