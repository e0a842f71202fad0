import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondread.llm.options import LlmOptions
from secondread.llm.replies import UnparsedError
from secondread.records.errors import InputError
from secondread.study.dataset.build import build_dataset, init_dataset, plan_dataset
from secondread.study.dataset.form import Form
from secondread.study.dataset.recipe.recipe import read_recipe
from tests.study.dataset.venue import SOURCE, write_venue


@pytest.mark.parametrize(
    ("top", "source", "key"),
    [
        ("modles = []", "", "modles"),
        ("models = []", "", "models"),
        ('models = ["gpt-4o"]', "", "models"),
        ("version = 2", "", "version"),
        ('seed = "one"', "", "seed"),
        ('variants = ["nitpick"]', "", "variants"),
        ("align_with = true", "", "align_with"),
        ('prompts = "papers.csv"', "", "prompts"),
        ("[splits.dev]", "", "splits.dev"),
        ("[splits.test]", "", "splits.test.share"),
        ("[splits.test]\nshare = nan", "", "splits.test.share"),
        ("[splits.test]\nshare = 0.5", "", "splits"),
        ('[splits.test]\nshare = 1\nmodels = ["openai:c"]', "", "splits.test.models"),
        ('[forms.mine]\nrating = ["good", "bad"]', "", "forms.mine.rating"),
        ("[forms.mine]\nrating = [1, 2]\naccept_from = 6", "", "forms.mine.accept_from"),
        ("[forms.mine]\nrating = [1, 2]", 'form = "mine"', "sources[1].form"),
        ("", 'format = "word"', "sources[1].format"),
        ("", 'guidelines = "nowhere.txt"', "sources[1].guidelines"),
        ("", 'decisions = "papers.csv"', "sources[1].decisions"),
        ("", 'last_changed = "last year"', "sources[1].last_changed"),
        ("", "max_papers = 0", "sources[1].max_papers"),
        ("", 'columns = {text = "Comments"}', "sources[1].reviews"),
        ("", SOURCE, "sources[2].year"),
        ("", SOURCE.replace("ICLR", "Elsewhere"), "sources[2].form"),
        ("", SOURCE.replace("2022", "2021").replace('papers = "papers.csv"', ""), "sources[2].papers"),
        ("", SOURCE.replace("2022", "2021").replace("reviews.csv", "papers.csv"), "sources[2].last_changed"),
    ],
)
def test_a_bad_recipe_names_its_key_before_any_request(top, source, key, server, tmp_path):
    with pytest.raises(InputError, match=re.escape(f"recipe.toml, key `{key}`")):
        build_dataset(write_venue(tmp_path, 1, top, source), tmp_path / "out", llm=LlmOptions(base_url=server.url))
    assert not server.seen


def test_a_recipe_copied_from_a_web_page(tmp_path):
    path = write_venue(tmp_path, 1, 'seed\xa0=\xa0"7"')
    path.write_text(f"```toml\n{path.read_text(encoding='utf-8')}\n```", encoding="utf-8")
    assert read_recipe(path, LlmOptions()).seed == 7


def test_broken_toml_names_its_line(run_cli, tmp_path):
    (tmp_path / "recipe.toml").write_text('name = "a"\nseed = = 1')
    done = run_cli("dataset", "build", tmp_path / "recipe.toml")
    assert done.returncode == 2
    assert "line 2" in done.stderr


def test_a_recipe_cannot_give_consent(server, tmp_path):
    recipe = write_venue(tmp_path, 1, f'models = "openai:a@{server.url.replace("127.0.0.1", "llm.test")}"')
    with pytest.raises(InputError, match=r"--allow-host llm\.test"):
        build_dataset(recipe, tmp_path / "out")
    assert not server.seen


def test_the_shipped_recipe_mirrors_the_study(sealed, monkeypatch, tmp_path):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://azure.test")
    monkeypatch.setenv("AWS_REGION", "test-1")
    recipe = init_dataset(tmp_path)
    sources = tomllib.loads(recipe.read_text())["sources"]
    years = {"ICLR": range(2017, 2025), "NeurIPS": (*range(2016, 2020), *range(2021, 2025))}
    assert {(s["venue"], s["year"]) for s in sources} == {(venue, year) for venue in years for year in years[venue]}
    manuscript = {"metadata": {"title": "Bounds", "sections": [{"heading": "1", "text": "We bound."}]}}
    note = {"id": "r", "forum": "7", "invitation": "V/-/Official_Review", "tmdate": 16 * 10**11}
    for source in sources:
        files = {f"{source['papers']}/7_content.json": manuscript}
        if "last_changed" in source:
            files[f"{source['reviews']}/7_review.json"] = {"id": "7", "reviews": [{"review": "Loose."}]}
        else:
            files[source["reviews"]] = note | {"content": {"review": "Loose."}}
        if "decisions" in source:
            files[f"{source['decisions']}/7_paper.json"] = {"id": "7", "decision": "Reject"}
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(json.dumps(content))
    plan = plan_dataset(recipe)
    assert (plan.papers, len(plan.models)) == (16, 5)
    with pytest.raises(InputError, match="exists already"):
        init_dataset(tmp_path)


FORM = Form(("Summary", "Summary of the review"), {"rating": (-1, 3, 6, 10), "confidence": (1, 2, 3, 4, 5)})
SPELLINGS = ["{}: {}", "**{}:** {}", "- **{}**: **{}** (good)", "### {}\n{}", "2. {} (1-10): {}: fair", "{} score: {}."]


@given(st.sampled_from(SPELLINGS), st.sampled_from(FORM.scales["rating"]), st.sampled_from([str.title, str.upper]))
def test_scores_are_read_however_they_are_marked_up(spelling, rating, case):
    prose = "Confidence intervals: 3 are missing.\n\nSummary statistics help."
    scores = "\n".join([spelling.format(case("rating"), rating), spelling.format(case("confidence"), "4/5")])
    reply = f"Here is my review:\n\n## Summary\n{prose}\n\n**Summary of the review:** Weak.\n\n{scores}"
    assert FORM.read(reply) == (f"{prose}\n\nWeak.", {"rating": rating, "confidence": 4})


@pytest.mark.parametrize("rating", ["", "Rating: 7", "Rating: 3/5", "Rating: 3-6", "Rating: 6.5", "Rating: high"])
def test_a_score_off_the_scale_is_not_guessed(rating):
    with pytest.raises(UnparsedError, match="Rating"):
        FORM.read(f"Fine.\n{rating}\nConfidence: 3")
