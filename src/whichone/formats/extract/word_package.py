"""Opening a Word file, also one that python-docx refuses and Word does not."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
import zlib
from typing import Any

# Templates and files with macros hold the same kind of document under another name.
_OTHER_KINDS = re.compile(rb"application/vnd\.(?:ms-word\.\w+\.macroEnabled\w*|[\w.-]+\.template)\.main\+xml")
_DOCUMENT = b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def _without_dead_links(name: str, content: bytes, names: set[str]) -> bytes:
    """Converters leave links to parts that the file lacks, such as a picture called NULL."""
    from docx.oxml import parse_xml
    from lxml import etree

    links, folder = parse_xml(content), posixpath.dirname(posixpath.dirname(name))
    for link in list(links):
        target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
        if target not in names:
            link.set("TargetMode", "External")
    return bytes(etree.tostring(links))


def _mended(data: bytes) -> io.BytesIO:
    mended = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(mended, "w") as copy:
        names = set(archive.namelist())
        for name in names:
            content = b"" if "/media/" in name else archive.read(name)  # A damaged picture does no harm.
            if name.endswith(".rels"):
                content = _without_dead_links(name, content, names)
            copy.writestr(name, _OTHER_KINDS.sub(_DOCUMENT, content) if name == "[Content_Types].xml" else content)
    return mended


def opened(data: bytes) -> Any:
    """The file as a document of python-docx."""
    import docx

    try:
        return docx.Document(io.BytesIO(data))
    except (KeyError, ValueError, zipfile.BadZipFile, zlib.error):
        return docx.Document(_mended(data))
