"""A house's own Word and PowerPoint files, with words in their look and words in their content."""

import io
import zipfile

import docx
import pptx

BODY = "Last year's bid"


def letterhead(header, body=BODY):
    document, content = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = header
    document.add_paragraph(body)
    document.core_properties.author = body
    document.save(content)
    return content.getvalue()


def deck(footer, body=BODY):
    presentation, content = pptx.Presentation(), io.BytesIO()
    slide = presentation.slides.add_slide(presentation.slide_layouts[0])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = body
    box = slide.shapes.add_textbox(0, 6_500_000, 2_000_000, 300_000)
    box.text_frame.text = footer
    presentation.slide_master.shapes._spTree.append(box._element)
    presentation.core_properties.author = body
    presentation.save(content)
    return content.getvalue()


def markup(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return " ".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".xml"))
