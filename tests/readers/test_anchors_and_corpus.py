import polars as pl
import pytest

from secondread.readers.anchors import read_anchors
from secondread.readers.corpus import is_corpus, open_corpus
from secondread.records.corpus import CORPUS_SCHEMA
from secondread.records.errors import InputError
from secondread.records.reviews import ANCHOR_SCHEMA
from secondread.report.spreadsheet import write_csv
from tests.readers.reading import MORE, PROSE, write


def test_anchors_that_we_write_read_back_the_same(tmp_path):
    rows = [("-0tPm", "@model", f"- {PROSE}\n- {MORE}"), ("007", "m", "=1+1"), ("12", "m", "'Quoted' at the start")]
    written = pl.DataFrame(rows, ANCHOR_SCHEMA, orient="row")
    write_csv(written.with_columns(prompt=pl.lit("anchor")), tmp_path / "anchors.csv")
    anchors, source = read_anchors(tmp_path / "anchors.csv")
    assert anchors.equals(written) and len(source.sha256) == 64


def test_anchors_under_other_spellings(tmp_path):
    path = write(tmp_path, "a.jsonl", {"Paper ID": 12.0, "Model": "m", "Review": PROSE})
    assert read_anchors(path)[0].rows() == [("12", "m", PROSE)]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "is empty"),
        ("paper_id,text\n", "no anchors"),
        ("generator,text\nm,a\n", "no 'paper_id' column"),
        ("paper_id,text\n1,a\n2,\n", "row 3: the anchor has no text"),
    ],
)
def test_bad_anchors(tmp_path, content, said):
    with pytest.raises(InputError, match=said):
        read_anchors(write(tmp_path, "a.csv", content))


def test_a_corpus_in_one_table_or_a_folder(tmp_path):
    path = write(
        tmp_path, "reviews/a.csv", f"Text;Label;Year;is_anchor\n{PROSE};Human;2019.0;\n{MORE};from notes;;yes\n"
    )
    write(tmp_path, "papers.csv", f"paper_id,text\n1,{PROSE}\n")
    reviews = open_corpus(path).reviews.collect()
    assert reviews.schema == CORPUS_SCHEMA and open_corpus(path).papers is None
    assert reviews.select("authorship", "year", "is_anchor").rows() == [
        ("human", 2019, False),
        ("from_notes", None, True),
    ]
    reviews.with_columns(pl.col("review_id") + "b").write_parquet(tmp_path / "reviews/b.parquet")
    corpus = open_corpus(tmp_path)
    assert corpus.reviews.collect().height == 4 and corpus.papers.collect()["text"].to_list() == [PROSE]


def test_a_venue_is_one_group_however_it_was_typed(tmp_path):
    rows = "".join(f"a,human,{venue}\n" for venue in ("iclr.", "ICLR", "", "ICLR", "ACL"))
    reviews = open_corpus(write(tmp_path, "c.csv", f"text,authorship,venue\n{rows}")).reviews.collect()
    assert reviews["venue"].to_list() == ["ICLR", "ICLR", None, "ICLR", "ACL"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("text\na\n", "no 'authorship' column"),
        ("text,authorship\na,robot\n", "row 2: authorship is 'robot'"),
        ("review_id,text,authorship\n1,a,ai\n1,b,ai\n", "more than once"),
    ],
)
def test_a_bad_corpus(tmp_path, content, said):
    with pytest.raises(InputError, match=said):
        open_corpus(write(tmp_path, "c.csv", content))


def test_only_labelled_reviews_are_a_corpus(tmp_path):
    assert is_corpus(write(tmp_path, "corpus/reviews/a.csv", "text,Authorship\na,ai\n")) and is_corpus(
        tmp_path / "corpus"
    )
    others = write(tmp_path, "r.csv", "text\na\n"), write(tmp_path, "r.txt", PROSE), tmp_path / "gone.csv"
    assert not any(map(is_corpus, others))
