"""A laid-out exam as a text, Word or PDF file."""

import io
import textwrap

import docx
import pikepdf


def _is_a_row(text):
    """Whether tabs part a line into cells. One tab may also follow a number or a letter."""
    return "\t" in text.lstrip()[4:] or text.count("\t") > 1


def _wrapped(text, width):
    if _is_a_row(text):
        return [text]
    return textwrap.wrap(text, width, expand_tabs=False, replace_whitespace=False) or [""]


def as_text(exam, chance):
    width, gap = chance.choice([70, 90, 1000]), chance.choice(["\t", "    "])
    lines = (part for text, _ in exam.lines for part in _wrapped(text, width))
    return "\n".join(lines).replace("\t", gap).encode()


def as_docx(exam, chance):
    """Options side by side may be the cells of a table, and some hidden text lies about."""
    document, in_tables = docx.Document(), chance.choice([True, False])
    for text, is_bold in exam.lines:
        if _is_a_row(text) and in_tables:
            cells = document.add_table(1, text.count("\t") + 1).rows[0].cells
            for cell, own in zip(cells, text.split("\t"), strict=True):
                cell.text = own
            continue
        paragraph = document.add_paragraph()
        paragraph.add_run(text).bold = is_bold
        if chance.random() < 0.05:
            setattr(paragraph.add_run("SECRET").font, chance.choice(["hidden", "strike"]), True)
    for table in document.tables[::-1]:  # Tables that touch are one table.
        if (above := table._tbl.getprevious()).tag == table._tbl.tag:
            above.extend(table._tbl.tr_lst)
            above.getparent().remove(table._tbl)
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def as_pdf(exam, chance):
    """In one column or two, with a running head and page numbers."""
    columns, depth = chance.choice([1, 2]), chance.choice([38, 50])
    rows = [(part, is_bold) for text, is_bold in exam.lines for part in _wrapped(text, 104 // columns)]
    document = pikepdf.new()
    faces = {"/R": "/Helvetica", "/B": "/Helvetica-Bold"}
    fonts = {
        name: pikepdf.Dictionary(
            Type=pikepdf.Name.Font,
            Subtype=pikepdf.Name.Type1,
            BaseFont=pikepdf.Name(face),
            Encoding=pikepdf.Name.WinAnsiEncoding,
        )
        for name, face in faces.items()
    }
    per_page = depth * columns
    for start in range(0, len(rows), per_page):
        placed = [(40, 810, "Hill School 2024", False), (280, 30, str(start // per_page + 1), False)] * (
            len(rows) > per_page
        )
        for index, (text, is_bold) in enumerate(rows[start : start + per_page]):
            cells, left = text.split("\t"), 40 + index // depth * 275
            width = (500 if columns == 1 else 250) / len(cells)
            for cell in cells:
                placed.append((left, 760 - index % depth * 13, cell, is_bold))
                left += max(width * (len(cells) < 4 and _is_a_row(text) and len(cell) > 2), 4.5 * len(cell) + 18)
        page = document.add_blank_page(page_size=(595, 842))
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(fonts))
        drawn = (
            f"BT /{'RB'[bold]} 9 Tf {x:.1f} {y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, text, bold in placed
        )
        page.Contents = document.make_stream("\n".join(drawn).encode())
    document.save(packed := io.BytesIO())
    return packed.getvalue()


WRITERS = {"text": (".txt", as_text), "docx": (".docx", as_docx), "pdf": (".pdf", as_pdf)}
