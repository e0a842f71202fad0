"""OpenReview's notes, from either API version, and the CSV files that its documented scripts write."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from secondread.readers.json_records import Record, as_text, objects_in
from secondread.readers.reviews.entries import Entries, NoReviewsError, Review, Skip
from secondread.readers.reviews.fields import DESCRIPTIONS, TEXT, in_usual_order, words_of
from secondread.readers.reviews.forms import Form, choice
from secondread.readers.tables import ROW, Table
from secondread.readers.tables.columns import find_column, match_columns
from secondread.records.errors import InputError

FETCHED = "secondread"  # the key under which `fetch` adds to a note what only the venue's groups know
FETCHED_VERSION = 1

REVIEW, AI_REVIEW = REVIEW_KINDS = "review", "ai review"
_ABOUT_A_REVIEW = "rating|rate_|reply|response|rebuttal|acknowledg|pre_?review|public|desk|of_|to_"
# The first pattern that fits one of a note's invitations says what the note is.
_KINDS = {
    r"(.*_)?(ai|llm)(_generated)?_review": AI_REVIEW,
    r".*meta_?review.*|(senior_)?(area_chair|ac|sac)_review": "a meta-review",
    r"(.*_)?ethics_review": "an ethics review",
    rf"(?!.*({_ABOUT_A_REVIEW}))(.*_)?review_?\d*": REVIEW,
    r".*decision|acceptance": "a decision",
    r".*(rebuttal|response).*": "an authors' rebuttal",
    r".*comment|.*question": "a comment",
    r".*submission": "a submission",
}
_STOCK_TITLE = re.compile(r"(official )?(blind )?review( #?\d+| of .*| by .*)?", re.IGNORECASE)
_READERS = r"'readers':\s*\[[^\]]*\]"
_REPR = re.compile(
    rf"""(?s)\{{(?:{_READERS},\s*)?['‘’]value['’]:\s*(?:(['"‘’“])(.*)['"’”](?:,\s*{_READERS})?\}}|(-?[\d.]+))?"""
)


def is_note(record: Record) -> bool:
    marks = ("forum", "invitation", "invitations", "signatures")
    return isinstance(record.get("content"), dict) and any(mark in record for mark in marks)


def read_notes(name: str, records: Iterable[Record], form: Form) -> Entries:
    seen: set[str] = set()
    for record in records:
        for note in notes_of(record):
            fetched = _fetched(name, note)
            note_id, kind = as_text(note.get("id")), kind_of(note)
            if note_id in seen:
                yield Skip("a note that is listed twice")
            elif note.get("ddate") or note.get("tddate"):
                yield Skip("a deleted note")
            elif kind not in REVIEW_KINDS:
                yield Skip(kind)
            else:
                known = {
                    "review_id": note_id,
                    "paper_id": as_text(note.get("forum") or note.get("replyto")),
                    "reviewer": as_text(fetched.get("reviewer")) or _reviewer(as_text(note.get("signatures"))),
                    "area_chair": as_text(fetched.get("area_chair")),
                    "modified": as_text(
                        next(filter(None, map(note.get, ("tmdate", "mdate", "tcdate", "cdate"))), None)
                    ),
                    "venue_ai": "yes" if kind == AI_REVIEW else None,
                }
                yield form.review(_answers(note.get("content")), known)
            if note_id:
                seen.add(note_id)


def notes_of(record: Record) -> Iterator[Record]:
    """A note, and the replies that came with it."""
    yield record
    details = record.get("details")
    if isinstance(details, dict):
        replies = objects_in(details.get("replies"))
        listed = {as_text(reply.get("id")) for reply in replies}
        yield from replies
        yield from (note for note in objects_in(details.get("directReplies")) if as_text(note.get("id")) not in listed)


def kind_of(note: Record) -> str:
    fetched = note.get(FETCHED)
    if isinstance(fetched, dict) and fetched.get("is_review"):
        return REVIEW
    invitations = (as_text(note.get("invitations") or note.get("invitation")) or "").split()
    if not invitations:
        return "a submission" if note.get("id") and note.get("id") == note.get("forum") else REVIEW
    return _kind(tuple(invitation.rpartition("/")[2] for invitation in invitations))


@lru_cache(maxsize=1024)
def _kind(names: tuple[str, ...]) -> str:
    for pattern, kind in _KINDS.items():
        if any(re.fullmatch(pattern, name.lower().replace("-", "_")) for name in names):
            return kind
    return f"a note of the kind {max(names, key=len)[:60]}"


def _fetched(name: str, note: Record) -> Record:
    fetched = note.get(FETCHED)
    if not isinstance(fetched, dict):
        return {}
    if fetched.get("version") != FETCHED_VERSION:
        raise InputError(f"{name} was fetched by a newer secondread. Update secondread, or fetch the venue again.")
    return fetched


def _reviewer(signatures: str | None) -> str | None:
    """A pseudonym holds for one paper only, so it keeps its paper: `Paper12/AnonReviewer3`."""
    return "/".join(signatures.partition("\n")[0].split("/")[-2:]) if signatures else None


def _answers(content: Any) -> Iterator[tuple[str, str]]:
    for key in in_usual_order(tuple(sorted(content))) if isinstance(content, dict) else ():
        value = content[key].get("value") if isinstance(content[key], dict) else content[key]
        if not isinstance(value, str):
            yield choice(key), as_text(value) or ""
        elif key.lower() != "title":
            yield key, value
        elif not _STOCK_TITLE.fullmatch(value):
            yield "review", value


def is_table(table: Table) -> bool:
    if find_column(table.columns, *TEXT):
        return False
    has_reprs = any(_REPR.match(cell) for row in table.first_rows() for cell in row.values())
    return has_reprs or bool(find_column(table.columns, "forum", "profile id"))


def read_table(table: Table, form: Form) -> Entries:
    if any(
        words_of(column).startswith(("num submitted ", "num reviewers", "missing reviewers"))
        for column in table.columns
    ):
        remedy = "Get the reviews with `secondread fetch openreview VENUE` instead."
        raise NoReviewsError(table.name, "OpenReview's paper status list, which holds no review text", remedy)
    spellings = {**DESCRIPTIONS, "paper_id": ("forum", *DESCRIPTIONS["paper_id"], "number")}
    matched = match_columns(table.name, table.columns, spellings, form.columns)
    invitations = find_column(table.columns, "invitations", "invitation") or ""
    signatures = find_column(table.columns, "signatures") or ""
    fields = in_usual_order(tuple(sorted(set(table.columns) - set(matched.values()))))
    for row in table.rows():
        kind = kind_of({"invitations": re.findall(r"[^\s,'\"\[\]]+", row.get(invitations, ""))})
        if kind not in REVIEW_KINDS:
            yield Skip(kind)
            continue
        known: Review = {ROW: row[ROW], "reviewer": _reviewer(row.get(signatures, "").strip("[]'"))}
        known |= {ours: _unwrapped(row[column]) or None for ours, column in matched.items()}
        if kind == AI_REVIEW:
            known["venue_ai"] = "yes"
        yield form.review(((field, _unwrapped(row[field])) for field in fields), known)


def _unwrapped(cell: str) -> str:
    """The text in a cell that holds Python's spelling of a field, `{'value': ...}`. Ticked boxes give none."""
    match = _REPR.match(cell)
    if match is None:
        return "" if cell.startswith("['") and cell.endswith("']") else cell
    spelled = match[2] or match[3] or ""
    return (
        spelled.encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
        if "\\" in spelled
        else spelled
    )
