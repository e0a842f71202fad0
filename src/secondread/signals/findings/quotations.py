"""Words that a review attributes to the manuscript, and the manuscript lacks."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from secondread.records.papers import Paper
from secondread.signals.findings.excuses import quotation_is_excused
from secondread.signals.findings.finding import MISSING_REFERENCE, MOST_OF_A_KIND, Finding, surroundings
from secondread.signals.findings.labels import version_note
from secondread.signals.findings.phrases import squash

QUOTATION_CANDIDATE = r'["“][A-Za-z][^"“”]{28,600}["”]'
_QUOTATION = re.compile(r'["“](?<![^\s(\[:*_,].)([A-Za-z][^"“”\\$]{28,600})["”]')
_FEWEST_WORDS = 7
_ATTRIBUTED = re.compile(
    r"(?i)\b(?:stat(?:e[sd]?|ing|ement)|claim\w*|writ(?:es?|ing|ten)|wrote|says?|said|assert\w*|argu\w+|not(?:es?|ed)"
    r"|mention\w*|report\w*|conclu\w+|reads?|describ\w+|remark\w*|admit\w*|acknowledg\w+|promis\w+|sentence|passage"
    r"|quot\w+|according to|words|puts? it)\b[^\"“”]{0,50}$"
)
_SPEAKER = re.compile(
    r"(?i)\b(?:authors?|paper|manuscript|submission|article|text|work|they|you|abstract|introduction|conclusions?"
    r"|section|caption|page|line|the (?:claim|statement|sentence|assertion|passage))\b|\bit is \w+ that $"
)
# A quotation from memory, or from another version, shares most of its words with one paragraph.
_PARAPHRASED = 0.6
_PARAGRAPH = 8  # times the quotation's length
_MOST_FOUND = 0.2  # of its three-word runs: a reviewer who quotes from memory still gets more of them right


def _places(part: bytes, whole: bytes) -> Iterator[int]:
    place = -1
    while (place := whole.find(part, place + 1)) >= 0:
        yield place


class Quotations:
    def __init__(self, paper: Paper, letters: Callable[[], bytes]) -> None:
        self._paper, self._letters = paper, letters

    def missing_from(self, review: str) -> list[Finding]:
        findings = []
        for match in islice(_QUOTATION.finditer(review), 200):
            if (
                not _ATTRIBUTED.search(review, max(0, match.start() - 70), match.start())
                or squash(match[1]) in self._letters()
            ):
                continue
            before, after, lead = surroundings(review, *match.span())
            is_the_papers = _ATTRIBUTED.search(before) and _SPEAKER.search(before)
            if is_the_papers and not quotation_is_excused(before, after, lead) and self._lacks(match[1]):
                detail = f"The manuscript does not contain this quotation. {version_note(self._paper)}"
                findings.append(Finding(MISSING_REFERENCE, *match.span(1), detail))
                if len(findings) == MOST_OF_A_KIND:
                    break
        return findings

    def _lacks(self, quotation: str) -> bool:
        words = [squash(word) for word in quotation.split()]
        if sum(word.isalpha() for word in words) < _FEWEST_WORDS:
            return False
        runs = [b"".join(words[at : at + 3]) for at in range(len(words) - 2)]
        return sum(run in self._letters() for run in runs) <= _MOST_FOUND * len(runs) and not self._paraphrases(words)

    def _paraphrases(self, words: list[bytes]) -> bool:
        """Whether most of the longer words stand close together somewhere."""
        stems = {word[:6] for word in words if len(word) >= 4}
        places = sorted((place, stem) for stem in stems for place in _places(stem, self._letters()))
        reach, window, first = _PARAGRAPH * sum(map(len, words)), Counter[bytes](), 0
        for place, stem in places:
            window[stem] += 1
            while places[first][0] < place - reach:
                window -= Counter([places[first][1]])
                first += 1
            if len(window) >= _PARAPHRASED * len(stems):
                return True
        return False
