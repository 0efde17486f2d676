"""Files that are sent to be saved. Each is named after its bank."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from fastapi.responses import Response

from whichone.analysis.audit.outcome import Outcome
from whichone.report.audit_file import write_report
from whichone.web.media_types import media_type

_ENDING = re.compile(r"(?:\.(?:gift|moodle|qti|tar))?\.[^\W\d]\w{0,7}(?:\.(?:gz|bz2|xz))?$", re.IGNORECASE)
_MOST_NOTES = 12  # They travel in a header, which a browser limits.


def stem(name: str) -> str:
    """A file's name without its folder or ending, and without what a name cannot hold on some system."""
    bare = _ENDING.sub("", re.split(r"[/\\]", name)[-1])
    return re.sub(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]', "_", bare).strip(". ")[:100] or "exam"


def attachment(name: str, content: bytes, notes: Sequence[str] = ()) -> Response:
    """`notes` say what the file lacks, for the page to show."""
    plain = re.sub(r'[^ -~]|["\\%]', "_", name)
    headers = {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"}
    if notes:
        more = [f"There are {len(notes) - _MOST_NOTES:,} more such notes."] if len(notes) > _MOST_NOTES else []
        headers["Whichone-Notes"] = json.dumps([note[:600] for note in notes[:_MOST_NOTES]] + more)
    return Response(content, headers=headers, media_type=media_type(name))


def audit_report(outcome: Outcome, kind: str) -> Response:
    stream = io.BytesIO()
    write_report(outcome, f".{kind}", stream)
    return attachment(f"{stem(outcome.name)}.audit.{kind}", stream.getvalue())
