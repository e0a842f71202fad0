"""Honest reasons for a review to cite what its manuscript lacks.

`before` and `after` are the rest of the citation's sentence, and `lead` is the text that runs up to it.
"""

import re
from itertools import pairwise

from secondread.signals.findings.phrases import squash

_OTHER_WORK = re.compile(
    r"et\.? al|\[[^\]\n]{1,40}\]|\b(?:19|20)\d\d[a-z]?\b|https?:|ar[xX]iv|\b(?:book|thesis|textbook)\b"
    r"|\b(?:their|that|original|cited|previous|prior|earlier|other|another|related|following) (?:paper|work|article)"
    r"|\b(?!The|This|Your?|In)[A-Z][\w'’-]+ (?:paper|work|article|study)"
    r"|\bthe (?!main|present|current|submitted|whole|full)[\w-]+ paper"
)
_OTHER_PART = re.compile(
    r"(?i)suppl|appendi|rebuttal"
    r"|\b(?:old|previous|earlier|original|first|revised|new|updated) (?:version|submission|draft|manuscript)"
)
# Whoever gives a line number has a copy open, which may be another version than ours.
_LINE = re.compile(r"(?i)\blines? \d{2}")
_SOURCE = re.compile(r"""(?:https?://\S+|["”],)\s+(?:\S+\s+){0,3}$""")  # a link or a title just before
_OWNED = re.compile(r"\W*(?:of|in|from) (?!Sec|Fig|Tab|Eq|Alg|Theorem|Lemma|Page|Line)[A-Z][a-z]+| (?:therein|there)\b")
_PROPOSED = re.compile(
    r"(?i)\b(?:(?:an?|new|additional|extra|another|no|add|adding|their|missing)\s+|as [\"“']"
    r"|(?:become|renumber\w*|split\w*|where is|(?:cannot|can't|could not|couldn't) find)\b.{0,40})$"
)
_MISSED = re.compile(r"(?i)\W*(?:\w+\W+){0,5}?(?:missing|n[o']t (?:\w+ ){0,2}(?:exist|found|included)|absent|nowhere)")
_SUGGESTED = re.compile(
    r"(?i)\b(?:should|could|would|might|may|suggest\w*|recommend\w*|consider|perhaps|maybe|instead|rather|better|like"
    r"|such as|e\.g|rephras\w+|reword\w*|rewrit\w+|replac\w+|chang\w+|add|please|try|mean|meant|if|not|never|can|cannot"
    r"|i|my|we|one|guidelines?|policy|call for|reviewers?|readers?|something|basically|essentially)\b|n['’]t\b|[-=]>|→"
)
_DISCUSSION = re.compile(
    r"(?i)rebuttal|respon[sd]|\brepl(?:y|ied)|\btheir (?:\w+ )?(?:comment|review|answer)|comments,"
)
_LOOKS = re.compile(
    r"(?i)\b(?:captions?|ax[ie]s|legends?|colou?r\w*|fonts?|(?:mis)?label\w*|pan(?:e|el)s?|bottom|left|right|columns?"
    r"|rows?|curves?|plots?|bold\w*|typos?|pages? \d+|paragraph|red|blue|green|arrows?|charts?|bars?|dashed)\b"
)
_NAMED_THING = re.compile(r"\b[A-Za-z]*(?:[A-Z][A-Za-z]*[A-Z]|[A-Za-z]_\w)\w*")  # an acronym, a dataset, a symbol
_IN_A_PROOF = re.compile(r"(?i)[\\$^<>=≤≥∑Α-ω]|\w_[\w{]|\b(?:proofs?|lemmas?)\b")
_WORD_OR_BREAK = re.compile(r"[A-Za-z-]+|[^A-Za-z\s]")


def describes_the_manuscript(sentence: str, letters: bytes) -> bool:
    """It tells how the item looks, or uses a name or a term that stands in the manuscript's squashed `letters`."""
    terms = [one + other for one, other in pairwise(_WORD_OR_BREAK.findall(sentence)) if min(len(one), len(other)) > 4]
    names = [name for name in _NAMED_THING.findall(sentence) if len(name) > 2]
    return bool(_LOOKS.search(sentence)) or any(squash(term) in letters for term in terms + names)


def follows_the_mathematics(sentence: str) -> bool:
    """It gives an equation's symbols, or the proof in which it stands."""
    return bool(_IN_A_PROOF.search(sentence))


def label_is_excused(before: str, after: str, lead: str) -> bool:
    """It is another work's or a supplement's, or the reviewer proposes it, or says that it is missing."""
    sentence = f"{before} {after}"
    return bool(
        _OTHER_WORK.search(sentence)
        or _OTHER_PART.search(sentence)
        or _LINE.search(sentence)
        or _SOURCE.search(lead)
        or _OWNED.match(after)
        or _PROPOSED.search(before)
        or _MISSED.match(after)
    )


def quotation_is_excused(before: str, after: str, lead: str) -> bool:
    """It is a wording that the reviewer suggests, or another work's, or from the discussion with the authors."""
    return bool(
        _SUGGESTED.search(before)
        or _OTHER_WORK.search(before + after[:25])
        or _OTHER_PART.search(before)
        or _LINE.search(before)
        or _DISCUSSION.search(lead)
    )
