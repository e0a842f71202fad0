from datetime import datetime

import polars as pl

from benchmarks.exports import ojs_row, spreadsheet_xml
from tests.readers.reading import MORE, PROSE, SECRET, cells, read, refusal, write


def note(id, invitation, **more):
    content = {"review": {"value": PROSE}, "hidden_from_me": {"readers": ["chairs"]}}
    return {"id": id, "forum": "F", "invitations": ["V/-/Edit", f"V/{invitation}"], "content": content} | more


def test_openreview_accounts_for_every_note(tmp_path):
    replies = [
        note("a", "Submission1/-/Official_Review", signatures=["V/Submission1/Reviewer_ab12"]),
        note("b", "-/Paper1/Official_Review"),
        note("c", "Submission1/-/AI_Review"),
        note("d", "Submission1/-/Official_Review", ddate=1),
        note("e", "Submission1/-/Meta_Review"),
        note("f", "Submission1/Official_Review1/-/Rebuttal"),
        note("g", "Submission1/-/Official_Comment"),
        note("h", "Submission1/Official_Review1/-/Review_Rating"),
    ]
    submission = note("F", "-/Submission", details={"replies": replies, "directReplies": replies[:3]})
    reviews, skipped = read(write(tmp_path, "n.json", {"notes": [submission, replies[0]], "count": 2}))
    assert reviews.select("review_id", "text", "reviewer", "venue_ai").rows() == [
        ("a", PROSE, "Submission1/Reviewer_ab12", False), ("b", PROSE, None, False), ("c", PROSE, None, True),
    ]  # fmt: skip
    assert list(skipped) == [
        "a submission", "a deleted note", "a meta-review", "an authors' rebuttal", "a comment",
        "a note of the kind Review_Rating", "a note that is listed twice",
    ]  # fmt: skip


def test_openreview_keeps_a_title_that_the_reviewer_wrote(tmp_path):
    titles = {"a": "Official Blind Review #2", "b": "Neat idea"}
    notes = [note(id, "-/Official_Review", content={"review": PROSE, "title": title}) for id, title in titles.items()]
    assert cells(write(tmp_path, "n.json", notes), "text") == [PROSE, f"Neat idea\n\n{PROSE}"]


def test_openreviews_scripted_csv(tmp_path):
    row = {
        "profileID": "~A_Person1",
        "forum": "https://openreview.net/forum?id=F-1",
        "review": PROSE,
        "new_field": MORE,
    }
    path = write(
        tmp_path, "r.csv", pl.DataFrame([row | {"rating": "8: accept", "boxes": "['One', 'Two of the boxes']"}])
    )
    assert cells(path, "paper_id", "reviewer", "text", "rating") == [("F-1", "~A_Person1", f"{PROSE}\n\n{MORE}", 8)]


def test_a_download_without_reviews_names_the_right_one(tmp_path):
    status = "\ufeffnumber,forum,title,abstract,num Reviewers,decision\n1,https://x,T,A,3,undefined\n"
    assert "secondread fetch openreview" in refusal(write(tmp_path, "status.csv", status))
    paper = {"object": "paper", "pid": 1, "title": "T", "abstract": PROSE}
    for data in (paper, [{"pid": 2, "error": "No"}, paper]):
        assert "Reviews (CSV)" in refusal(write(tmp_path, "data.json", data))
    reviews, skipped = read([tmp_path / "data.json", write(tmp_path, "r.csv", f"text\n{PROSE}\n")])
    assert reviews.height == 1 and list(skipped) == ["HotCRP's list of papers, which holds no reviews"]


def test_hotcrps_long_csv(tmp_path):
    rows = [
        ("3A", "Submitted", "Overall merit", "4"), ("3A", "Submitted", "Paper summary", PROSE),
        ("3A", "Submitted", "Comments for PC", SECRET), ("cA1", "comment", "comment", MORE),
        ("3r9", "Draft", "Paper summary", MORE),
    ]  # fmt: skip
    table = pl.DataFrame(rows, ["review", "status", "field", "data"], orient="row").with_columns(
        pid=3, email=pl.lit("e")
    )
    reviews, skipped = read(write(tmp_path, "r.csv", table))
    assert reviews.select("review_id", "text", "rating").rows() == [("3A", PROSE, 4)]
    assert sum(skipped.values()) == 2


def test_hotcrps_api_reply_with_a_bot_a_draft_and_a_meta_review(tmp_path):
    base = {"object": "review", "pid": 3, "rtype": 2, "status": "complete", "S01": False, "T01": PROSE}
    base |= {"reviewer": "<b>Prof. A B C D Person</b>", "modified_at": 1700000000}
    changes = [{"ordinal": "A"}, {"ordinal": 2, "reviewer_bot": True}, {"rtype": 5}, {"status": "draft"}]
    entries = [base | change | {"rid": rid} for rid, change in enumerate(changes)]
    reviews, skipped = read(write(tmp_path, "r.json", {"ok": True, "reviews": entries}))
    assert reviews.select("review_id", "text", "venue_ai").rows() == [("3A", PROSE, False), ("3B", PROSE, True)]
    assert reviews["reviewer"][0] == "Prof. A B C D Person"
    assert skipped == {"a meta-review": 1, "a review that was not submitted": 1}


HOTCRP_MAIL = f"""Dear authors,

The reviews of your paper are below, and we hope that they help.

Review #12A [R2]
{"=" * 75}
* Updated: 8 Aug 2026 6:46:19pm

Overall merit
-------------
3. Weak accept - I will not fight for it, but it would be a fine paper to have

Comments for authors
--------------------
{PROSE}

Typos
-----
Page two.

{"-" * 80}
{MORE}

Comment @A1 by Reviewer A
{"-" * 75}
{SECRET}

Review #12B
{"=" * 75}
* Reviewer: Helper (AI)

Paper summary
-------------
{MORE}
"""


def test_an_authors_hotcrp_mail(tmp_path):
    quoted = "".join(f"> {line}\n" for line in HOTCRP_MAIL.splitlines())
    saved = "From: chair@example.org\nContent-Type: text/plain; charset=utf-8\n\n" + HOTCRP_MAIL
    for name, content in (("mail.txt", HOTCRP_MAIL), ("forwarded.txt", quoted), ("mail.eml", saved)):
        reviews, skipped = read(write(tmp_path, name, content))
        assert reviews.select("review_id", "paper_id", "rating", "venue_ai").rows() == [
            ("12A", "12", 3, False), ("12B", "12", None, True),
        ]  # fmt: skip
        assert reviews["text"].to_list() == [f"{PROSE}\n\nPage two.\n\n{'-' * 80}\n{MORE}", MORE]
        assert skipped == {"the text before the first review": 1, "a comment or an authors' response": 1}


def test_cmt_tracks_gaps_and_meta_reviews(tmp_path):
    header = ["Paper ID", "Reviewer Email", "Reviewer Number", "Last Modified", "Q1 (Review\n)"]
    tracks = {
        "One": [["One"], [], header, [1, "a@example.org", 4, "1/2/2021 3:04:05 PM -08:00", PROSE + "BELL"]],
        "Two": [["Two"], [], header, [2, "b@example.org", 1, "", MORE], [2, "c@example.org", 2, "", ""]],
    }
    spreadsheet_xml(tracks, path := tmp_path / "Reviews.xls")
    path.write_text(path.read_text().replace("BELL", "&#x7;\x0c"))
    reviews, skipped = read(path)
    assert reviews.select("review_id", "text", "modified").rows() == [
        ("1-4", PROSE, datetime(2021, 1, 2, 23, 4, 5)), ("2-1", MORE, None),
    ]  # fmt: skip
    assert skipped == {"a row without answers": 1}
    spreadsheet_xml({"One": [["Paper ID", "Meta-Reviewer Name", "Q1 (Review)"], [1, "A", PROSE]]}, path)
    assert "meta-reviews" in refusal(path)


def test_easychairs_whole_download(tmp_path):
    header = "#,submission #,member #,member name,number,version,text,scores,reviewer first name,reviewer last name\n"
    text = f"(OVERALL EVALUATION) {PROSE}\n(Minor) Typos.\n(CONFIDENTIAL REMARKS FOR THE PROGRAM COMMITTEE) {SECRET}"
    write(
        tmp_path,
        "review.csv",
        header + f'1,7,3,Member,1,1,Old,,,\n2,7,3,Member,1,2,"{text}",Overall evaluation: -2,Sub,Person\n',
    )
    write(
        tmp_path, "metareview.csv", f"submission #,member #,member name,recommendation,text\n7,3,Member,accept,{MORE}\n"
    )
    write(tmp_path, "topics.csv", "topic,header?\nProofs,no\n")
    reviews, skipped = read(tmp_path)
    assert reviews.select("review_id", "text", "reviewer", "rating").rows() == [
        ("2", f"{PROSE}\n(Minor) Typos.", "Sub Person", -2)
    ]
    assert skipped["an earlier version of a review"] == 1 and sum(skipped.values()) == 3


def test_ojs_rounds_forms_and_unfinished_assignments(tmp_path):
    rounds = f"<p>{PROSE}</p><blockquote><p>Quoted.</p></blockquote>; <p>A &amp; B</p>"
    form = (
        "<p>Is the work sound?</p><blockquote>Yes, in every part that I could check</blockquote><br>"
        f"<p>Topics</p><ul><li>One</li></ul><br><p>What is missing?</p><blockquote>{MORE}<br />\nMore.</blockquote>"
        f"<p>Comments to the editor</p><blockquote>{SECRET}</blockquote>"
    )
    rows = [(1, "a", rounds), (1, "a", rounds), (1, "b", "", ""), (2, "a", form), (2, "b", "")]
    reviews, skipped = read(write(tmp_path, "r.csv", pl.DataFrame([ojs_row(*row) for row in rows])))
    assert reviews["text"].to_list() == [f"{PROSE}\n\nQuoted.\n\nA & B", f"{MORE}\nMore."]
    assert list(skipped.values()) == [1, 1, 1]


def test_columns_that_a_chair_added_to_an_export_are_read(tmp_path):
    row = {
        "Paper ID": 1,
        "Q1 (Summary)": PROSE,
        "Q2 (Details)": MORE,
        "Area Chair": "Ada",
        "Policy": "none",
        "Who": "Bo",
    }
    path = write(tmp_path, "r.csv", pl.DataFrame([row]))
    named = {"reviewer": "who", "text": "Q2"}
    assert cells(path, "text", "area_chair", "policy", "reviewer", columns=named) == [(MORE, "Ada", "none", "Bo")]
    assert "No field is called 'Q3'" in refusal(path, columns={"text": "Q3"})


def test_format_overrules_the_content(tmp_path):
    path = write(tmp_path, "mail.txt", HOTCRP_MAIL)
    assert cells(path, "text", format="text") == [HOTCRP_MAIL.strip()]
    assert "no column 'paper id'" in refusal(write(tmp_path, "r.csv", f"text\n{PROSE}\n"), format="cmt")
