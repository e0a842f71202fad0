import zipfile

import docx
from reportlab.pdfgen.canvas import Canvas

from tests.readers.reading import MORE, PROSE, SECRET, cells, read, refusal, write


def test_a_word_file_with_a_table_and_tracked_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph(PROSE)
    for tag, inner, text in (("ins", "t", "Added."), ("del", "delText", "Removed.")):
        xml = f"<w:{tag} {docx.oxml.ns.nsdecls('w')}><w:r><w:{inner}>{text}</w:{inner}></w:r></w:{tag}>"
        paragraph._p.append(docx.oxml.parse_xml(xml))
    document.add_table(1, 1).cell(0, 0).text = MORE
    document.save(tmp_path / "review1.docx")
    assert cells(tmp_path / "review1.docx", "review_id", "text") == [("review1", f"{PROSE}Added.\n{MORE}")]


def test_a_review_that_opens_with_a_block_of_code_is_no_table(tmp_path):
    text = f'```json\n{{"rate": 0.1}}\n```\n\n{PROSE}'
    assert cells(write(tmp_path, "review.md", text), "text") == [text]


def test_a_pdf_review(tmp_path):
    canvas = Canvas(str(tmp_path / "r.pdf"))
    canvas.drawString(72, 500, PROSE)
    canvas.save()
    assert cells(tmp_path / "r.pdf", "text") == [PROSE]
    assert "bad.pdf cannot be read" in refusal(write(tmp_path, "bad.pdf", "%PDF-1.4 and no more"))


def test_a_folder_and_its_zip(tmp_path):
    files = {
        "12/review1.txt": PROSE,
        "13/review1.md": MORE,
        "Ada Person.txt": PROSE,
        "README.md": MORE,
        "empty.txt": "",
    }
    files |= {".DS_Store": "x", "__MACOSX/12/._review1.txt": "x"}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in files.items():
            archive.write(write(tmp_path / "all", name, text), name)
    for path in (tmp_path / "all", tmp_path / "all.zip"):
        reviews, skipped = read(path)
        named, person = reviews.select("review_id", "paper_id").rows()[:2], reviews.row(2, named=True)
        assert named == [("12/review1", "12"), ("13/review1", "13")]
        assert person["reviewer"] == "Ada Person" and "Ada" not in person["review_id"]
        assert reviews.height == 3 and sum(skipped.values()) == 2


def test_files_of_one_name_get_different_ids_and_one_file_is_read_once(tmp_path):
    first, second = write(tmp_path, "a/review.txt", PROSE), write(tmp_path, "b/review.txt", MORE)
    assert len(set(cells([first, second, first], "review_id"))) == len(cells([first, second, first], "text")) == 2


FORUM = f"""A Title
Abstract: {SECRET}
Paper Decision
Decisionby Program Chairs22 Jan 2026, 05:30Everyone
Comment: {SECRET}
Official Review of Submission12 by Reviewer ab12
Official Reviewby Reviewer ab1203 Nov 2025, 22:37 (modified: 12 Nov 2025, 11:02)EveryoneRevisions
Summary:
{PROSE}

Soundness: 3: good
Weaknesses:
Title: too long.
Flag For Ethics Review: No ethics review needed.
Rating: 6: marginally above the acceptance threshold
Code Of Conduct: Yes
Add:Public Comment
Our reply to the first reviewer
Official Commentby Authors20 Nov 2025, 10:00Everyone
Comment:
{SECRET}
#### Official Review of Submission12 by Reviewer Zz9x

Official Reviewby Reviewer Zz9x01 Nov 2025, 09:00Everyone

**Summary:**

{MORE}

**Rating:** 2
About OpenReview
Hosting a Venue
"""


def test_an_openreview_page_copied_from_the_browser(tmp_path):
    reviews, skipped = read(write(tmp_path, "reviews.txt", FORUM))
    assert reviews.select("review_id", "text", "rating").rows() == [
        ("reviews-ab12", f"{PROSE}\n\nTitle: too long.", 6), ("reviews-Zz9x", MORE, 2),
    ]  # fmt: skip
    assert skipped == {"the text before the first review": 1, "a decision": 1, "a comment": 1}
    two_pages = FORUM + FORUM.replace("ab12", "cd34").replace("Zz9x", "Yy8w")
    assert cells(write(tmp_path, "reviews.txt", two_pages), "text") == 2 * reviews["text"].to_list()


def test_an_easychair_mail(tmp_path):
    review = (
        "SUBMISSION: 7\nTITLE: T\n\n----------- Overall evaluation -----------\nSCORE: -1 (weak reject)\n----- TEXT:\n"
    )
    mail = "Dear authors,\n\n" + "".join(
        f"{'-' * 23} REVIEW {number} {'-' * 21}\n{review}{text}\n\n" for number, text in enumerate((PROSE, MORE), 1)
    )
    assert cells(write(tmp_path, "m.txt", mail), "paper_id", "text", "rating") == [("7", PROSE, -1), ("7", MORE, -1)]


def test_reviews_under_numbered_headings(tmp_path):
    text = (
        f"{SECRET}\n\nReviewer #1: {PROSE}\n\n## Reviewer kC5r\n{MORE}\nReviewer 1 is right.\n\nMeta-review\n{SECRET}"
    )
    reviews, skipped = read(write(tmp_path, "reviews.md", text))
    assert reviews["text"].to_list() == [PROSE, f"{MORE}\nReviewer 1 is right."]
    assert skipped == {"the text before the first review": 1, "a meta-review": 1}


def test_cmts_page_for_authors_loses_its_questions(tmp_path):
    form = "Reviewer #{}\nQuestions\n1. Please summarize the paper.\n{}\n2. Overall score\nWeak accept\n"
    assert cells(write(tmp_path, "r.txt", form.format(1, PROSE) + form.format(3, MORE)), "text") == [PROSE, MORE]
