import pytest

from secondread.records.papers import HiddenText
from secondread.records.results import Share
from secondread.records.reviews import Skipped, Source
from secondread.report.options import ReportOptions
from tests.report.results import finding, review, table, write

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

TEXT = "😀𝛼 An opening. The routing is novel, as Table 9 shows. An ending."
PASSAGE = "The routing is novel, as Table 9 shows."
VIEWS = "overview", "reviews?show=all", "papers", "reviewers", "chairs", "case?id=r1", "decisions", "record"


def venue():
    evidence = {
        "text": TEXT,
        "findings": [finding(TEXT, "Table 9", "missing-reference", "The paper has two tables.")],
        "passages": [{"start": TEXT.index(PASSAGE), "end": TEXT.index(PASSAGE) + len(PASSAGE)}],
        "matches": [{"point": PASSAGE, "anchor_point": "Routing is new.", "generator": "m", "similarity": 0.8}],
        "second_opinion_p": 0.004,
    }
    first, second = {"paper_id": "p1", "area_chair": "Ada"}, {"paper_id": "p2", "area_chair": "Bo"}
    return [
        review("r1", reviewer="Ann Ito", rating=8, **first, **evidence),
        review("r2", reviewer="Ben Roy", rating=7, **first),
        review("r3", "no-evidence", reviewer="Cas Lund", rating=3, **first),
        review("r4", "ai-wording", reviewer="Ann Ito", policy="polishing", **second),
        review("r10", "ai-wording", reviewer="Ben Roy", **second),
    ]


def go(page, report, view):
    page.goto("about:blank")
    page.goto(f"{report.as_uri()}#{view}")


def first_cells(page, where="#list"):
    return page.locator(f"{where} tbody td:first-child")


def decide(page, label, note=""):
    page.get_by_role("radio", name=label).check()
    page.get_by_label("Your note").fill(note)


def export(page, path):
    page.get_by_role("link", name="Decisions").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the log").click()
    download.value.save_as(path)
    return table(path)


def test_a_chair_opens_filters_reads_decides_and_exports(page, tmp_path):
    go(page, write(tmp_path, *venue(), worded_share=Share(0.8, 0.4, 0.95), second_opinion="other"), "")
    overview = page.locator("#overview-view")
    for words in ("3 reviews to check", "0.005 human reviews flagged", "0.04 polished reviews", "80% (40% to 95%)"):
        expect(overview).to_contain_text(words)

    page.get_by_role("link", name="Open the list").click()
    expect(first_cells(page)).to_have_text(["r1", "r2", "r10"])
    page.select_option("#show", "allowed")
    expect(first_cells(page)).to_have_text(["r4"])
    page.select_option("#show", "all")
    page.get_by_role("button", name="Review", exact=True).click()
    expect(first_cells(page)).to_have_text(["r1", "r2", "r3", "r4", "r10"])
    page.get_by_label("Search").fill("ROUTING")
    expect(first_cells(page)).to_have_text(["r1"])

    page.get_by_role("link", name="r1", exact=True).click()
    expect(page.locator("#review-text mark.finding")).to_have_text("Table 9")
    assert "".join(page.locator("#review-text mark.passage").all_text_contents()) == PASSAGE
    for words in ("The paper has two tables.", "Routing is new.", "1 in 10,000 unaided", "above 66%", "1 in 250 human"):
        expect(page.locator("#case-view")).to_contain_text(words)
    assert "Table 9" in page.input_value("#draft")
    decide(page, "Asked the reviewer", "Wrote on Monday.")
    decide(page, "Dismissed", "They had notes.")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("ROUTING")
    expect(page.locator("#list")).to_contain_text("Dismissed")
    assert [
        (row["review_id"], row["decision"], row["note"], row["current"]) for row in export(page, tmp_path / "log.csv")
    ] == [
        ("r1", "asked", "Wrote on Monday.", "no"),
        ("r1", "dismissed", "They had notes.", "yes"),
    ]


def test_groups_count_all_their_reviews(page, tmp_path):
    go(page, write(tmp_path, *venue()), "papers")
    cells = page.locator("#list tbody tr").first.locator("td")
    expect(cells).to_have_text(["p1majority flagged", "3", "2", "2", "2", "6.00", "3.00", "−3.00"])
    page.get_by_role("link", name="Reviewers").click()
    expect(cells.filter(has_not_text="R-")).to_have_text(["2", "2", "1", "2", "2"])
    page.get_by_role("link", name="Area chairs").click()
    page.get_by_role("link", name="Bo", exact=True).click()
    expect(first_cells(page)).to_have_text(["r10", "r4"])


def test_a_long_list_is_paged_on_screen_and_whole_in_print(page, tmp_path):
    reviews = (review(f"r{n}", paper_id=f"p{n // 2}" if n else None, authorship_p=n / 1e6) for n in range(1_200))
    go(page, write(tmp_path, *reviews), "reviews")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#list tbody tr").first).to_contain_text("r50p25")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(first_cells(page)).to_have_count(1_200)


def test_decisions_follow_their_reviews_into_new_scans(page, tmp_path):
    go(page, write(tmp_path / "first", *venue()), "case?id=r1")
    decide(page, "Confirmed", 'He said "yes",\n=twice')
    go(page, tmp_path / "first" / "report.html", "case?id=r2")
    decide(page, "Dismissed")
    export(page, tmp_path / "log.csv")
    changed = venue()[::-1]
    changed[-1]["review_id"], changed[-2]["text"] = "new-id", "Edited since."

    def assert_survived():
        expect(page.locator("#log tbody tr")).to_contain_text(["r2Dismissed, on an earlier text", "new-idConfirmed"])
        page.get_by_role("link", name="new-id").click()
        expect(page.get_by_label("Your note")).to_have_value('He said "yes",\n=twice')
        page.evaluate("localStorage.clear()")

    go(page, write(tmp_path / "other venue", review("r1", paper_id="p1", text="Unrelated.")), "decisions")
    expect(page.locator("#log")).to_contain_text("No decision yet")
    go(page, write(tmp_path / "first", *changed), "decisions")
    assert_survived()  # in the browser

    go(page, write(tmp_path / "second", *changed), "decisions")
    expect(page.locator("#log")).to_contain_text("No decision yet")
    (tmp_path / "semicolons.csv").write_bytes((tmp_path / "log.csv").read_bytes().replace(b'","', b'";"'))
    page.set_input_files("#import-file", tmp_path / "semicolons.csv")
    assert_survived()  # by import

    (tmp_path / "log.csv").rename(tmp_path / "second" / "decision-log.csv")
    go(page, write(tmp_path / "second", *changed), "decisions")
    assert_survived()  # in the folder


def test_a_packets_log_merges_into_the_main_report_and_a_wrong_file_does_not(page, tmp_path):
    report = write(tmp_path, *venue(), options=ReportOptions(packets=True))
    go(page, report, "case?id=r1")
    decide(page, "Confirmed")
    go(page, next(tmp_path.glob("packets/Bo*")), "case?id=r10")
    decide(page, "Dismissed")
    log = tmp_path / "bo.csv"
    assert [(row["review_id"], row["made_in"]) for row in export(page, log)] == [("r10", "Bo")]
    page.evaluate("localStorage.clear()")
    go(page, report, "decisions")
    (tmp_path / "newer.csv").write_bytes(log.read_bytes().replace(b'"1"\r\n', b'"2"\r\n'))
    for wrong, message in (("newer.csv", "newer secondread"), ("results.csv", "no column “decision”")):
        page.set_input_files("#import-file", tmp_path / wrong)
        expect(page.locator("#log-message")).to_contain_text(message)
        expect(page.locator("#log")).to_contain_text("No decision yet")
    page.set_input_files("#import-file", log)
    expect(first_cells(page, "#log")).to_have_text(["r10"])


def test_a_log_that_a_spreadsheet_saved_again_is_imported(page, tmp_path):
    go(page, write(tmp_path, review("r1", paper_id="12")), "decisions")
    (tmp_path / "saved.csv").write_text(
        "sep=;\nDecisions, May\n\nReview ID;Paper ID;Decision;Note;Time;Verdict;Made in;Fingerprint;Entry;Format\n"
        "r1;12,0;Confirmed.;asked, twice;2026-03-14 10:00;;Bo;;d1;1\nTotal;12;;;;;;;;1\n"
    )
    page.set_input_files("#import-file", tmp_path / "saved.csv")
    expect(page.locator("#log-message")).to_contain_text("1 new entry")
    expect(first_cells(page, "#log")).to_have_text(["r1"])
    expect(page.locator("#log")).to_contain_text("Confirmedasked, twice")


def test_a_browser_without_storage_says_so_and_still_exports(page, tmp_path):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('off'); }})")
    go(page, write(tmp_path, *venue()), "case?id=r1")
    decide(page, "Confirmed")
    expect(page.get_by_role("alert")).to_contain_text("cannot store")
    assert len(export(page, tmp_path / "log.csv")) == 1


def test_markup_and_formulas_stay_text_everywhere(page, tmp_path):
    odd = '=1+1</script><!--data--><img id="x" src="x" onerror="alert(1)">{{7*7}}&amp;'
    fields = dict.fromkeys(("paper_id", "reviewer", "area_chair", "text", "reason"), odd)
    match = {"point": odd, "anchor_point": odd, "generator": odd, "similarity": 1.0}
    report = write(
        tmp_path,
        review(odd, findings=[finding(odd, "<img", odd, odd)], matches=[match], second_opinion_p=0.01, **fields),
        options=ReportOptions(show_names=True, packets=True, title=odd),
        sources=[Source(odd, odd, odd)], skipped=[Skipped(odd, odd, 1)], notes=[odd], provenance={odd: odd},
        paper_failures={odd: odd}, hidden_text={odd: [HiddenText(1, odd, odd)]}, second_opinion=odd,
    )  # fmt: skip
    for path in (*tmp_path.glob("packets/*"), report):
        go(page, path, "reviews")
        first_cells(page).get_by_role("link").click()
        decide(page, "Confirmed", odd)
        expect(page.locator("#case-view h2")).to_have_text(f"Review {odd}")
        for tab in page.locator("nav a").all():
            tab.click()
            expect(page.locator("main > section:visible")).to_contain_text(odd)
        assert page.locator("img").count() == 0
    for row in (export(page, tmp_path / "log.csv")[0], *table(tmp_path / "results.csv")):
        assert {cell for cell in row.values() if odd in cell} == {f"'{odd}"}


def test_the_keyboard_alone_reaches_a_decision(page, tmp_path):
    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail("Tab does not reach it")

    go(page, write(tmp_path, *venue()), "reviews")
    tab_to(page.get_by_role("link", name="r2"))
    page.keyboard.press("Enter")
    expect(page.locator("#case-view h2")).to_be_focused()
    tab_to(page.get_by_role("radio", name="No decision"))
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("radio", name="Asked the reviewer")).to_be_checked()


LOWEST_CONTRAST = """() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0) + 0.05;
  const behind = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
    ? behind(node.parentElement) : getComputedStyle(node).backgroundColor;
  return Math.min(...[...document.querySelectorAll("body *")].filter((node) => node.checkVisibility()).map((node) => {
    const ratio = luminance(getComputedStyle(node).color) / luminance(behind(node));
    return node.textContent.trim() ? Math.max(ratio, 1 / ratio) : 21;
  }));
}"""


def test_every_view_fits_a_phone_and_has_readable_contrast(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 640})
    report = write(
        tmp_path, *venue(), review("x" * 200, paper_id="y" * 200), sources=[Source("z" * 200, "table", "0" * 64)]
    )
    for view in VIEWS:
        go(page, report, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5, view


def test_a_report_on_no_reviews_opens(page, tmp_path):
    go(page, write(tmp_path, options=ReportOptions(packets=True)), "reviews")
    expect(page.locator("#list")).to_contain_text("Nothing matches")
