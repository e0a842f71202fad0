"""Reviews as they arrive in the wild. Fitting learns that none of this damage tells of an LLM."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from secondread.text.sentences import sentences

# Model-written. One half is for fitting and the other for measuring, so that the measured forms are unseen.
_QUESTIONS = Path(__file__).with_name("form_questions.txt").read_text(encoding="utf-8").splitlines()
FITTING_QUESTIONS, MEASURING_QUESTIONS = _QUESTIONS[::2], _QUESTIONS[1::2]
# What a reviewer makes of "we" and "our".
THIRD_PERSONS = (
    ("the authors", "their"),
    ("they", "their"),
    ("the paper", "its"),
    ("the authors", "the"),
    ("this work", "the proposed"),
)


def under_questions(texts: pl.Series, questions: Sequence[str], seed: int = 0) -> pl.Series:
    """Each text cut into three to eight answers, each under a form's question."""
    draw = random.Random(seed)
    forms = []
    for parts in sentences(texts).to_list():
        lines = [f"{part} " for part in parts]
        for question in draw.sample(questions, draw.randint(3, 8)):
            lines.insert(draw.randrange(len(lines) or 1), f"\n\n{question}\n")
        forms.append("".join(lines))
    return pl.Series(forms, dtype=pl.String)


def in_third_person(abstracts: pl.Series, persons: Sequence[tuple[str, str]] = THIRD_PERSONS) -> pl.Series:
    """Each abstract as a reviewer recasts it for a summary.

    >>> in_third_person(pl.Series(["We test our idea."]), [("they", "their")]).item()
    'they test their idea.'
    """
    draw = random.Random(0)
    recast = []
    for abstract in abstracts:
        we, our = draw.choice(persons)
        recast.append(re.sub(r"(?i)\bour\b", our, re.sub(r"(?i)\bwe\b", we, abstract)))
    return pl.Series(recast, dtype=pl.String)
