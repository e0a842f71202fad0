import numpy as np
import polars as pl
import pytest

import secondread
from secondread import InputError
from secondread.scanning import run
from secondread.signals.embedder import default_embedder
from secondread.text.prepare import prepare
from tests.texts import CASUAL, CHAT_STYLE, LLM_STYLE, SPANISH, table

SCORES = ["verdict", "words", "wording_p", "authorship_p"]


def scanned(*texts, **options):
    return secondread.scan(table(*texts), **options).reviews


def test_every_review_gets_a_row_and_a_reason():
    rows = scanned(CHAT_STYLE, "", "Good", "Nice paper. Accept.", SPANISH, CASUAL[0])
    assert rows["verdict"].to_list() == ["ai-written", *["not-assessed"] * 4, "no-evidence"]
    for reason, cause in zip(rows["reason"][1:5], ["no text", "under 50", "under 50", "not in English"], strict=True):
        assert cause in reason
    assert rows["wording_p"].is_null().to_list() == [False, True, True, True, True, False]


def test_an_llms_passage_late_in_a_long_review_is_found_and_placed():
    opening = "😀 " + "\n\n".join(CASUAL * 3) + "\n\n"
    text = opening + LLM_STYLE + "\n\n" + CASUAL[2]
    row = scanned(text).row(0, named=True)
    assert row["verdict"] in ("ai-written", "ai-wording")
    assert "Only part" in row["reason"]
    (passage,) = row["passages"]
    assert abs(passage["start"] - len(opening)) < 150
    assert abs(passage["end"] - len(opening + LLM_STYLE)) < 150
    assert scanned(LLM_STYLE)["passages"].to_list() == [[]]


def test_look_alike_letters_change_no_score():
    disguised = LLM_STYLE.translate(str.maketrans("aeopcT", "аеорсТ")).replace("i", "i\u200b")
    rows = scanned(LLM_STYLE, disguised).select(SCORES)
    assert rows.row(0) == rows.row(1)


def test_a_review_scores_the_same_alone_and_among_thousands(examples):
    inputs = {"anchors": examples / "anchors.csv", "papers": examples / "papers"}
    alone = secondread.scan(table(CASUAL[0], paper_id=["1"]), **inputs).reviews
    crowd = table(*[LLM_STYLE * 3] * 1200, CASUAL[0], paper_id=["1"] * 40 + ["x"] * 1160 + ["1"])
    columns = [*SCORES, "anchor_similarity", "anchor_p"]
    assert secondread.scan(crowd, **inputs).reviews.select(columns).row(-1) == alone.select(columns).row(0)


def test_an_anchor_score_is_set_beside_those_of_its_own_network(examples):
    references = [
        secondread.scan(examples / "reviews.csv", anchors=examples / "anchors.csv", papers=papers).reference
        for papers in (None, examples / "papers")
    ]
    assert references[0]["wording_score"] == references[1]["wording_score"]
    assert references[0]["anchor_similarity"]["ai"][10] < references[1]["anchor_similarity"]["ai"][10]


def test_quoting_the_manuscript_does_not_flag_the_reviewer(tmp_path):
    (tmp_path / "7.txt").write_text(LLM_STYLE, encoding="utf-8")
    quoting = f'{CASUAL[0]}\n\nThey write: "{LLM_STYLE}"'
    assert scanned(quoting)["verdict"].item() != "no-evidence"
    assert scanned(quoting, papers=tmp_path / "7.txt")["verdict"].item() == "no-evidence"


def test_the_anchor_method_is_the_best_cosine_and_needs_an_anchor(tmp_path):
    anchors = table(CASUAL[1], LLM_STYLE + " More tests are needed.", paper_id=["1", "1"], generator=["a", "b"])
    anchors.write_csv(tmp_path / "anchors.csv")
    reviews = table(LLM_STYLE, CASUAL[0], CHAT_STYLE, paper_id=["1", "1", "2"])
    result = secondread.scan(reviews, anchors=tmp_path / "anchors.csv", method="anchor")
    vectors = default_embedder().embed(prepare(pl.concat([reviews["text"], anchors["text"]])).to_list())
    best = (vectors[:2] @ vectors[3:].T).max(axis=1)
    assert result.reviews["anchor_similarity"][:2].to_numpy() == pytest.approx(best, abs=1e-4)
    assert result.reviews["verdict"].to_list() == ["ai-written", "no-evidence", "not-assessed"]
    assert "no anchor" in result.reviews["reason"][2]
    assert result.expected_polished_as_written is None
    assert any("borrowed" in note for note in result.notes)


def test_more_anchors_need_a_higher_cosine(tmp_path):
    p = []
    for others in ([], ["owls", "rain", "forests"]):
        table(CHAT_STYLE, *others).with_columns(paper_id=pl.lit("1")).write_csv(tmp_path / "anchors.csv")
        p.append(scanned(LLM_STYLE, anchors=tmp_path / "anchors.csv", method="anchor")["anchor_p"].item())
    assert p[0] < p[1]


def test_a_large_scan_keeps_only_the_texts_that_a_report_shows(monkeypatch):
    monkeypatch.setattr(run, "ALL_TEXTS_KEPT", 1)
    assert scanned(LLM_STYLE, CASUAL[0])["text"].to_list() == [LLM_STYLE, None]


def test_a_second_opinion_is_shown_and_changes_no_verdict():
    class Contrary:
        name = "contrary"

        def p_values(self, texts):
            return np.array([1.0 if text == CHAT_STYLE else 0.0 for text in texts])

    rows = scanned(CHAT_STYLE, "Good", CASUAL[0], second_opinion=Contrary())
    assert rows.select("verdict", "second_opinion_p").rows() == [
        ("ai-written", 1.0),
        ("not-assessed", None),
        ("no-evidence", 0.0),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fpr": 1e-6}, "needs 999,999 human reviews"),
        ({"fpr": 5}, "between 0 and 1"),
        ({"fpr": float("nan")}, "between 0 and 1"),
        ({"method": "anchor"}, "needs anchors"),
        ({"method": "best"}, "must be 'default' or 'anchor'"),
        ({"papers": "nowhere"}, "nowhere"),
        ({"calibration": "nowhere"}, "nowhere.*secondread calibrate"),
        ({"embedder": "hf:any"}, "is for --method anchor"),
        ({"llm": secondread.LlmOptions(models=["ollama:any"])}, "--papers"),
    ],
)
def test_bad_options_name_the_remedy(options, message):
    with pytest.raises(InputError, match=message):
        scanned(LLM_STYLE, **options)


def test_the_promises_hold_on_the_test_split(shared):
    corpus = pl.read_parquet(shared / "corpus/reviews/*.parquet").filter(split="test", is_anchor=False, humanized=False)
    rows = secondread.scan(corpus.select("text")).reviews.with_columns(corpus["authorship"])
    assessed = rows.filter(pl.col("verdict") != "not-assessed")
    assert (assessed.filter(authorship="human")["verdict"] != "no-evidence").mean() <= 0.001
    assert (assessed.filter(authorship="polished")["verdict"] == "ai-written").mean() <= 0.01
    assert (rows.filter(authorship="ai")["verdict"] == "ai-written").mean() >= 0.95
