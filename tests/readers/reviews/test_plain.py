import io
from datetime import datetime

import polars as pl
import pytest
import xlsxwriter

from secondread.readers.reviews import open_reviews
from secondread.records.reviews import REVIEW_SCHEMA
from tests.readers.reading import MORE, PROSE, SECRET, cells, read, refusal, write

CLEAN = 'review_id,paper_id,text,rating\nr1,007,"Naïve, but “sound”.\nTwo lines.",4.5\nr2,12,Short one,3\n'
EXPECTED = [("r1", "007", "Naïve, but “sound”.\nTwo lines.", 4.5), ("r2", "12", "Short one", 3.0)]
SEMICOLONS = 'review_id;paper_id;text;rating\nr1;007;"Naïve, but “sound”.\nTwo lines.";4,5\nr2;12.0;Short one;3\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace(";", "; "),
        "Reviews of the workshop\n\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("r2", "\n,,,\nr2") + "Total,,,7.5\n",
        CLEAN.replace("review_id,paper_id,text,rating", "Review ID,Submission #,ReviewText, Overall score"),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, content):
    for name in ("reviews.csv", "reviews.txt"):
        assert cells(write(tmp_path, name, content), "review_id", "paper_id", "text", "rating") == EXPECTED


def test_standard_input_is_a_table_or_a_review(monkeypatch):
    for content, texts in (
        (CLEAN, [row[2] for row in EXPECTED]),
        ("It handles many kinds of input: image, text, audio\nSummary, clarity", None),
    ):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        assert cells("-", "text") == (texts or [content])


def test_a_workbook_keeps_ids_and_passes_over_a_sheet_of_notes(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Exported in May")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 1, "All reviews")
        sheet.write_row(2, 1, ["paper id", "text", "disclosed", "modified"])
        sheet.write_row(3, 1, ["007", PROSE, True])
        sheet.write_row(4, 1, [12.0, MORE, "No"])
        sheet.write_datetime(4, 4, datetime(2026, 2, 1, 9, 30), book.add_format({"num_format": "d/m/yy"}))
    reviews, skipped = read(tmp_path / "r.xlsx")
    assert reviews.select("paper_id", "disclosed", "modified").rows() == [
        ("007", True, None),
        ("12", False, datetime(2026, 2, 1, 9, 30)),
    ]
    assert skipped == {"a sheet without reviews": 1}


@pytest.mark.parametrize(
    "content",
    [
        [{"id": 1, "text": PROSE}, {"id": 2.0, "text": MORE, "rating": None}],
        {"reviews": [{"id": 1, "text": PROSE}, {"id": 2, "text": MORE}]},
        {"id": {"0": 1, "1": 2}, "text": {"0": PROSE, "1": MORE}},
        f'{{"id": 1, "text": "{PROSE}", "rating": NaN}}\n\n{{"id": "2", "text": "{MORE}"}}',
        f'```json\n[{{"id": 1, "text": "{PROSE}"}}, {{"id": 2, "text": "{MORE}"}}]\n```',
        f'// May\n[{{"id": 1, /* one */ "text": "{PROSE}",}}, {{"id": 2, "text": "{MORE}", // two\n}},] // end',
    ],
)
def test_the_shapes_of_json(tmp_path, content):
    for name in ("r.json", "r.txt"):
        assert cells(write(tmp_path, name, content), "review_id", "text") == [("1", PROSE), ("2", MORE)]


def test_a_key_that_only_a_late_record_has_is_read(tmp_path):
    records = [{"text": PROSE}] * 5500 + [{"text": "Cut \ud83d", "policy": "none"}]
    assert cells(write(tmp_path, "r.json", records), "text", "policy")[-1] == ("Cut \ufffd", "none")


def test_a_data_frame_of_any_types():
    frame = pl.DataFrame({"paper": [12.0, None], "text": [PROSE, None], "disclosed": [True, None], "tags": [[1], []]})
    reviews = read(frame)[0]
    assert reviews.schema == REVIEW_SCHEMA
    assert reviews.select("paper_id", "text", "disclosed").rows() == [("12", PROSE, True), (None, "", None)]


def test_prose_spread_over_a_form(tmp_path):
    row = {"Submission": 3, "Title": "A title that has many words", "Referee": "Dr A B C Person", "Summary": PROSE}
    row |= {"Contribution": "3: good, as these things go", "Weaknesses": "None", "What would you try next?": MORE}
    path = write(tmp_path, "r.csv", pl.DataFrame([row | {"Confidential comments to the editor": SECRET}]))
    stream = open_reviews(path)
    assert stream.read().select("text", "contribution").rows() == [(f"{PROSE}\n\nNone\n\n{MORE}", 3.0)]
    assert "Left out: 'title', 'confidential comments to the editor'" in stream.notes[0]
    assert cells(path, "text", columns={"text": "weaknesses+summary"}) == [f"None\n\n{PROSE}"]


def test_a_lone_summary_column_is_not_the_whole_review(tmp_path):
    assert cells(write(tmp_path, "r.csv", f"summary,appraisal\n{PROSE},{MORE}\n"), "text") == [f"{PROSE}\n\n{MORE}"]
    assert cells(write(tmp_path, "r.csv", f"review,my view\n{PROSE},{MORE}\n"), "text") == [PROSE]


def test_an_empty_review_is_a_row_and_a_blank_line_is_not(tmp_path):
    assert cells(write(tmp_path, "r.csv", 'text\n""\n\n  \nGood\n'), "text") == ["", "Good"]
    assert cells(write(tmp_path, "r.json", [{"text": ""}, {"text": None}]), "text") == ["", ""]


def test_columns_can_be_named(tmp_path):
    path = write(tmp_path, "r.csv", f"Nr,Gutachten,Wer\n4,{PROSE},X\n")
    assert "'Nr', 'Gutachten', 'Wer'" in refusal(path) and "--column text=" in refusal(path)
    named = {"text": "gutachten", "paper_id": "Nr", "reviewer": "Wer"}
    assert cells(path, "text", "paper_id", "reviewer", columns=named) == [(PROSE, "4", "X")]
    assert "no column called 'Typo'" in refusal(path, columns=named | {"reviewer": "Typo"})
    assert "no column 'txet'" in refusal(path, columns={"txet": "Nr"})


def test_policy_and_disclosure_as_people_spell_them(tmp_path):
    rows = 'text,policy,disclosed\na,None,Y\nb,No LLM,no\nc,Polishing only,TRUE\nd,disclosure,"Yes, grammar"\ne,,n/a\n'
    assert cells(write(tmp_path, "r.csv", rows), "policy", "disclosed") == [
        ("none", True), ("none", False), ("polishing", True), ("disclosure", True), (None, None),
    ]  # fmt: skip
    assert "r.csv, row 7: disclosed is 'perhaps'" in refusal(write(tmp_path, "r.csv", rows + "f,,perhaps\n"))
    assert "row 7: policy is 'lenient'" in refusal(write(tmp_path, "r.csv", rows + "f,lenient,\n"))


def test_values_that_are_not_understood_are_noted(tmp_path):
    stream = open_reviews(write(tmp_path, "r.csv", "text,rating,modified\na,accept,01/02/2024\n"))
    assert stream.read().select("rating", "modified").rows() == [(None, None)]
    assert "'rating'" in stream.notes[0] and "01/02/2024" in stream.notes[1]


def test_repeated_ids_are_refused_with_both_places(tmp_path):
    path = write(tmp_path, "r.csv", "review_id,text\n1,a\n2,b\n\n1.0,c\n")
    assert f"'1' is repeated: {path}, row 2, and {path}, row 5" in refusal(path)
    assert len(set(cells(path, "review_id", columns={"review_id": ""}))) == 3
    first, second = (write(tmp_path, name, "review_id,text\n1,a\n") for name in ("a.csv", "b.csv"))
    assert f"{first}, row 2, and {second}, row 2" in refusal([first, second])


def test_a_made_id_survives_a_word_processor(tmp_path):
    typed, retyped = 'It\'s "new" - or so they say.', "It’s “new” – or so\xa0they say."
    first, second = (cells(write(tmp_path, "r.json", [{"text": text}]), "review_id") for text in (typed, retyped))
    assert first == second


def test_made_ids_survive_a_later_export_and_never_clash(tmp_path):
    early = write(tmp_path, "early.csv", f"paper_id,reviewer,text\n1,Ada,{PROSE}\n")
    late = write(tmp_path, "late.csv", f"paper_id,reviewer,text\n1,Bo,{MORE}\n1,Ada,{PROSE}\n")
    assert cells(late, "review_id")[1] == cells(early, "review_id")[0]
    together = cells([early, late], "review_id")
    assert len(set(together)) == 3 and "Ada" not in "".join(together)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("r.csv", "", "an empty file"),
        ("r.csv", "review_id,text\n", "holds no reviews"),
        ("r.csv", 'id,text\n1,a\n2,"cut sh', "row 3: a quoted text does not end"),
        ("r.csv", "id,text\n1,a\n2,one, two\n", "row 3: it has 3 cells"),
        ("r.csv", "```csv\nid,text\n1,a\n```\nAnything else?", "code fence does not end the file"),
        ("r.csv", "paper,review 1,review 2,comments\n1,a,b,c\n", "side by side"),
        ("r.json", '[{"text": "a"},\n{"text": "cut sh', "line 2: this is not valid JSON"),
        ("r.json", '[{"text": "a"}', "closing ] is missing"),
        ("r.json", '```\n/* one\ntwo */ {"text": "a"}\n/* never closed\n{"text": "b"}\n```', "line 4: this is not"),
        ("r.parquet", b"PAR1" + bytes(50), "not a whole Parquet file"),
        ("r.xlsx", b"PK\x03\x04" + bytes(50), "damaged or cut short"),
        ("r.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "damaged or has a password"),
        ("r.png", b"\x89PNG\r\n\x1a\n" + bytes(50), "neither a table nor a document"),
        ("r.rtf", r"{\rtf1 A review}", "Save it as .docx"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, said):
    message = refusal(write(tmp_path, name, content))
    assert name in message and said in message


def test_a_missing_file_and_an_unknown_format(tmp_path):
    assert "Cannot read" in refusal(tmp_path / "gone.csv")
    assert "Choose from asap" in refusal(tmp_path / "gone.csv", format="cvs")


def test_batches_are_bounded_and_progress_rises(tmp_path, monkeypatch):
    monkeypatch.setattr("secondread.readers.tables.delimited.BLOCK_BYTES", 2**19)
    stream = open_reviews(write(tmp_path, "r.csv", pl.DataFrame({"id": range(45_000), "text": PROSE})))
    heights, fractions = zip(*((batch.height, stream.fraction_read) for batch in stream.batches()), strict=True)
    assert sum(heights) == 45_000 and max(heights) <= 20_000
    assert 0 < fractions[0] < fractions[1] < 1 == stream.fraction_read
