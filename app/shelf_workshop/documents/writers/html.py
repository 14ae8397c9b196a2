"""Writes a document as one HTML file that loads nothing."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.charts.spec import Figure
from shelf_workshop.documents.document import Attached, Document


def _data_uri(shown: Figure | Attached) -> str:
    if isinstance(shown, Figure):
        kind, content = "image/svg+xml", matplotlib_backend.image(shown, "svg")
    elif shown.attachment.is_picture:
        kind, content = "image/png", shown.picture()
    else:
        kind, content = "application/octet-stream", shown.content
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def write(document: Document) -> bytes:
    templates = Environment(
        loader=PackageLoader("shelf_workshop.documents.writers", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    template = templates.get_template("document.html.jinja")
    page = template.render(doc=document, data_uri=_data_uri, kind=lambda b: type(b).__name__)
    return page.encode()
