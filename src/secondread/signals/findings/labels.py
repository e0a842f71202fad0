"""Tables, figures, equations and sections that a review cites and the manuscript lacks."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from secondread.records.papers import Paper
from secondread.signals.findings.excuses import describes_the_manuscript, follows_the_mathematics, label_is_excused
from secondread.signals.findings.finding import MISSING_REFERENCE, MOST_OF_A_KIND, Finding, surroundings

Number = tuple[int, ...]
Label = tuple[str, Number]

_NAMES = {
    "table": r"tables?|tabs?\.?",
    "figure": r"figures?|figs?\.?",
    "equation": r"equations?|eqn?s?\.?",
    "section": r"(?:sub)?sections?|sect?s?\.?|§",
}
_NAME = "|".join(_NAMES.values())
_NUMBER = r"[0-9]{1,2}(?:\.[0-9]{1,2}){0,2}"
LABEL_CANDIDATE = rf"(?i)(?:{_NAME})[ ~\xa0]?\(?{_NUMBER}"
_LABEL = re.compile(rf"(?i)(?<![a-z])({_NAME})[ ~\xa0]?(\()?({_NUMBER})(?![0-9%]|\.[0-9])(?(2)\)?)")
# In a manuscript a label may be broken over lines, or go on as a list or a range. A literal start makes `re` quick.
_LIST = rf"[\s*_~]*\(?({_NUMBER}(?:[a-z)]{{0,2}}\s*(?:,|and|&|[-–]|to|, and)\s*\(?{_NUMBER})*(?!\d)|[IVX]{{1,5}}\b)"
_NUMBERED = {
    "table": [rf"{start}(?i:les?|s?\.?){_LIST}" for start in ("Tab", "tab", "TAB")],
    "figure": [rf"{start}(?i:ures?|s?\.?){_LIST}" for start in ("Fig", "fig", "FIG")],
    "equation": [rf"q(?:uations?|n?s?\.?){_LIST}", rf"\(({_NUMBER})[a-z]?\)", rf"\\tag\{{({_NUMBER})"],
    "section": [
        rf"ec(?:tions?|t?s?\.?){_LIST}",
        rf"§{_LIST}",
        rf"\n[#*_ ]{{0,9}}({_NUMBER}|[IVX]{{1,5}}(?=\.))\.?[*_]{{0,3}}\s{{1,9}}"  # a heading
        rf"[*_]{{0,3}}[A-Z][A-Za-z -]{{2}}[^\n]{{0,90}}(?![^\n])",
    ],
}
_ROMANS = [
    "I",
    "II",
    "III",
    "IV",
    "V",
    "VI",
    "VII",
    "VIII",
    "IX",
    "X",
    "XI",
    "XII",
    "XIII",
    "XIV",
    "XV",
    "XVI",
    "XVII",
    "XVIII",
    "XIX",
    "XX",
]

_CAPTION = re.compile(r"(?m)\n[*_ ]*(?:Table|TABLE|Figure|FIGURE|Fig\.) ?(?:\d+|[IVX]+)[*_]*(?::|\. [A-Z]| [|–—-]|$)")
# Where a paper leaves these unnumbered, a reviewer may count the first few.
_COUNTED_BY_EYE = {"equation": 4, "section": 4}
# A parser that drops captions often loses the last label of a kind, and now and then a few more.
_OFTEN_LOST, _SOMETIMES_LOST = 1, 4
_EQUATIONS_LOST = 20  # their numbers go on through the proofs of a supplement
_EQUATION_TAG = re.compile(r"(?m)\((\d\d?)[a-z]?\)[ $]*$|\\tag\{(\d+)")
_GOES_ON = re.compile(r"\s*(?:,|and|&|[-–]|to)\s*\(?\d")
_SHORTEST_PAPER = 8_000  # characters; a shorter text may be an abstract


@lru_cache(maxsize=4096)
def _kind(name: str) -> str:
    return next(kind for kind, pattern in _NAMES.items() if re.fullmatch(pattern, name, re.IGNORECASE))


def _number(text: str) -> Number:
    return tuple(map(int, text.split(".")))


def _dotted(number: Number) -> str:
    return ".".join(map(str, number))


@lru_cache(maxsize=4096)
def _usual_spellings(mention: str) -> tuple[str, ...]:
    if not (match := _LABEL.match(mention)):
        return ("",)
    number = match[3]
    return {
        "table": (f"Table {number}",),
        "figure": (f"Figure {number}", f"Fig. {number}"),
        "equation": (f"({number})",),
        "section": (f"\n{number} ", f"# {number} ", f"Section {number}"),
    }[_kind(match[1])]


class _Shortfall(NamedTuple):
    """How a manuscript's numbering falls short of a label."""

    nearest: Number  # empty where it numbers nothing of that kind
    gap: int


class Labels:
    """What a manuscript numbers. Extraction loses captions, so a number below the highest one counts as present."""

    def __init__(self, paper: Paper, letters: Callable[[], bytes]) -> None:
        self._paper, self._letters = paper, letters
        self._searched: dict[tuple[str, ...], bool] = {}
        self._known: dict[str, set[Number]] = {}

    def plainly_has(self, mention: str) -> bool:
        """A quick search that settles most mentions."""
        spellings = _usual_spellings(mention)
        if spellings not in self._searched:
            self._searched[spellings] = any(map(self._paper.text.__contains__, spellings))
        return self._searched[spellings]

    def missing_from(self, review: str) -> list[Finding]:
        mentions = defaultdict[Label, list[re.Match[str]]](list)
        for match in islice(_LABEL.finditer(review), 1000):
            if not self.plainly_has(match[0]):
                mentions[_kind(match[1]), _number(match[3])].append(match)
        findings = []
        for (kind, number), matches in mentions.items():
            shortfall = self._shortfall(kind, number)
            if shortfall is None or self._lacks_its_dot(kind, number):
                continue
            contexts = [surroundings(review, *match.span()) for match in matches]
            if any(label_is_excused(*context) for context in contexts):
                continue
            # Whoever also cites the label before or after this one has a copy whose numbering goes on.
            counts_on = (kind, (*number[:-1], number[-1] - 1)) in mentions
            counts_on |= any(_GOES_ON.match(after) for _, after, _ in contexts)
            if self._may_be_lost(kind, shortfall, counts_on, [f"{before}; {after}" for before, after, _ in contexts]):
                continue
            lack = (
                f"the nearest is {kind} {_dotted(shortfall.nearest)}" if shortfall.nearest else f"it numbers no {kind}"
            )
            detail = f"The manuscript has no {kind} {_dotted(number)}; {lack}. {version_note(self._paper)}"
            findings.append(Finding(MISSING_REFERENCE, *matches[0].span(), detail))
        return findings[:MOST_OF_A_KIND]

    def _shortfall(self, kind: str, number: Number) -> _Shortfall | None:
        """None if the numbering reaches the label, or if the text cannot tell."""
        known = self._numbers(kind)
        if not known:
            sure = len(self._paper.text) >= _SHORTEST_PAPER and number[0] > _COUNTED_BY_EYE.get(kind, 0)
            return _Shortfall((), number[0]) if sure else None
        for depth, part in enumerate(number):
            last = max(
                (other[depth] for other in known if other[:depth] == number[:depth] and other[depth:]), default=None
            )
            if last is None:
                return None
            if part > last:
                return _Shortfall((*number[:depth], last), part - last)
        return None

    def _lacks_its_dot(self, kind: str, number: Number) -> bool:
        """Such as "section 44" for 4.4."""
        return number[0] > 20 and divmod(number[0], 10) in self._numbers(kind)

    def _may_be_lost(self, kind: str, shortfall: _Shortfall, counts_on: bool, sentences: list[str]) -> bool:
        """The further a label lies past the last, the more must show that the reviewer saw it."""
        is_main_heading = kind == "section" and len(shortfall.nearest) == 1
        is_equation = kind == "equation"
        if is_main_heading or (self._keeps_captions and (not is_equation or self._keeps_equation_tags)):
            return False
        if shortfall.gap > (_EQUATIONS_LOST if is_equation else _SOMETIMES_LOST):
            return False
        if shortfall.gap <= _OFTEN_LOST or counts_on or (is_equation and any(map(follows_the_mathematics, sentences))):
            return True
        return shortfall.gap <= _SOMETIMES_LOST and any(
            _LABEL.search(sentence) or describes_the_manuscript(sentence, self._letters()) for sentence in sentences
        )

    @cached_property
    def _keeps_captions(self) -> bool:
        """A text that lacks captions came from a parser that drops things, such as the last few numbered ones."""
        floats = len(self._numbers("table")) + len(self._numbers("figure"))
        return len(set(_CAPTION.findall("\n" + self._paper.text))) > 0.75 * floats

    @cached_property
    def _keeps_equation_tags(self) -> bool:
        """A converter to Markdown keeps captions, yet may drop the numbers of equations that the text cites."""
        cited = set(re.findall(_NUMBERED["equation"][0], self._paper.text))
        return len(set(_EQUATION_TAG.findall(self._paper.text))) >= 0.75 * len(cited)

    def _numbers(self, kind: str) -> set[Number]:
        if kind not in self._known:
            text = "\n" + self._paper.text
            lists = {found for pattern in _NUMBERED[kind] for found in re.findall(pattern, text)}
            numbers = {_number(number) for found in lists for number in re.findall(_NUMBER, found)}
            self._known[kind] = _counting_up(numbers | {(_ROMANS.index(found) + 1,) for found in lists & set(_ROMANS)})
        return self._known[kind]


def _counting_up(numbers: set[Number]) -> set[Number]:
    """Leave out what lies beyond a long gap: a table's cell, or another paper's label."""
    reached = 0
    for first in sorted({number[0] for number in numbers}):
        if first <= reached + 4:
            reached = first
    return {number for number in numbers if 0 < number[0] <= reached}


def version_note(paper: Paper) -> str:
    return f"Checked against {paper.version or 'the text given'}; the reviewer may have read another version."
