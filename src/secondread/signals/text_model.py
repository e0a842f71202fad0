"""Whose words, and whose review? Three linear models over one set of features, which need only the text.

- `phrasing`: style words and short runs of them, LLM wording against a person's.
- `diction`: mostly the choice of words, rarer ones too, which survives a paraphrasing tool that breaks the runs.
- `composition`: written by an LLM against polished by one.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from secondread.records.arrays import read_arrays, revision_of, write_arrays
from secondread.signals.ngrams import FeatureSets, Lexicon, feature_sets, span_tokens, token_features
from secondread.signals.passages import strongest_passages, strongest_runs
from secondread.text.assessable import MIN_WORDS, assess_tokens
from secondread.text.chunks import map_chunks
from secondread.text.prepare import prepare
from secondread.text.tokens import Indices, Tokens, sum_runs, tokenize
from secondread.text.vocabulary import Vocabulary

Floats = NDArray[np.float64]

HEADS = PHRASING, DICTION, COMPOSITION = range(3)
# The wording score is the highest of three, and the two that are the likelier to mislead start behind.
DICTION_HANDICAP = 0.2
# By tokens. A short passage may be a pasted abstract, which its authors' LLM worded.
PASSAGE_HANDICAP = {400: 2.2, 600: 1.2}
# By tokens. A review of a few lines may be all summary, the part that people and LLMs write most alike.
SHORT_HANDICAP = {70: 0.4, 170: 0.0}
MIN_PASSAGE_TOKENS = 120
# Below this phrasing score (in standard units of human reviews), the rest of a review reads like a person's.
PLAIN_REST = 1.5
# A longer review is held to the bar for this length, as long reviews drift the most from venue to venue.
_PHRASING_TOKENS = 400
_RAW_SENTENCE = re.compile(r"\S.*?(?:[.?!](?=\s)|$)", re.MULTILINE)


def log_length(tokens: Indices) -> Floats:
    return np.log(np.clip(tokens, 60, 1200) / 400)


def _by_length(handicap: dict[int, float], tokens: Indices) -> Floats:
    return np.asarray(np.interp(tokens, list(handicap), list(handicap.values())))


@dataclass(frozen=True)
class TextModel:
    lexicon: Lexicon
    weights: NDArray[np.int16]  # heads by features
    lines: Floats  # for each head, the slope and intercept that turn summed weights into a score
    # For phrasing and diction, polynomials in `log_length` for the centre and spread of human reviews' scores.
    human_curves: Floats

    @cached_property
    def revision(self) -> str:
        """Covers the handicaps too, as a calibration holds for no others."""
        rules = [DICTION_HANDICAP, PASSAGE_HANDICAP, SHORT_HANDICAP, MIN_PASSAGE_TOKENS, _PHRASING_TOKENS]
        spelled = np.frombuffer(repr(rules).encode(), np.uint8)
        return revision_of(self.lexicon.vocabulary.keys, self.weights, self.lines, self.human_curves, spelled)

    def score(self, prepared: pl.Series) -> pl.DataFrame:
        """`words`, `obstacle`, `wording_score`, `authorship_score` and `partial` for each text."""
        return pl.concat(map_chunks(lambda chunk: self.score_tokens(tokenize(chunk)), prepared))

    def score_tokens(self, tokens: Tokens) -> pl.DataFrame:
        features, lengths = token_features(tokens, self.lexicon), np.diff(tokens.bounds)
        sets = feature_sets(features, lengths)
        diction = self._standard(DICTION, sets, lengths) - DICTION_HANDICAP
        whole = np.maximum(self._standard(PHRASING, sets, lengths), diction)
        whole -= _by_length(SHORT_HANDICAP, lengths)
        passage, partial = self._score_passages(tokens, features)
        scores = {
            "wording_score": np.maximum(whole, passage).round(4),
            "authorship_score": self.raw(COMPOSITION, sets).round(4),
            "partial": partial,
        }
        return assess_tokens(tokens).hstack(pl.DataFrame(scores))

    def locate_passages(self, raw_texts: pl.Series) -> list[tuple[int, int]]:
        """Where the strongest run of sentences lies in each review as it was written."""
        by_text = [list(_RAW_SENTENCE.finditer(text)) for text in raw_texts]
        sentences = [sentence for own in by_text for sentence in own]

        def evidence(chunk: pl.Series) -> NDArray[np.int64]:
            tokens = tokenize(chunk)
            return tokens.sum_by_text(self._evidence(token_features(tokens, self.lexicon)))

        sums = np.concatenate(map_chunks(evidence, prepare(pl.Series([sentence.group() for sentence in sentences]))))
        runs = strongest_runs(sums, np.cumsum([0, *map(len, by_text)]))
        return [(sentences[first].start(), sentences[last - 1].end()) for first, last in zip(*runs, strict=True)]

    def raw(self, head: int, sets: FeatureSets) -> Floats:
        totals = sum_runs(self.weights[head].take(sets.features), sets.bounds)
        slope, intercept = self.lines[head]
        scores: Floats = slope * totals / np.sqrt(np.maximum(np.diff(sets.bounds), 1)) + intercept
        return scores

    def _standard(self, head: int, sets: FeatureSets, lengths: Indices) -> Floats:
        """How far a score lies above those of human reviews of the same length."""
        if head == PHRASING:
            lengths = np.minimum(lengths, _PHRASING_TOKENS)
        centre, spread = (np.polyval(curve, log_length(lengths)) for curve in self.human_curves[head])
        return (self.raw(head, sets) - centre) / spread

    def _evidence(self, features: NDArray[np.uint32]) -> NDArray[np.int32]:
        word, pair = self.weights[PHRASING].take(features)
        return np.asarray(np.add(word, pair, dtype=np.int32))

    def _score_passages(self, tokens: Tokens, features: NDArray[np.uint32]) -> tuple[Floats, NDArray[np.bool_]]:
        starts, ends = strongest_passages(tokens, self._evidence(features))
        inside = ends - starts
        outside = np.diff(tokens.bounds) - inside
        texts = np.flatnonzero((inside >= MIN_PASSAGE_TOKENS) & (outside >= MIN_WORDS))
        scores, partial = np.full(tokens.count, -np.inf), np.zeros(tokens.count, bool)

        def phrasing(span_starts: Indices, span_ends: Indices, lengths: Indices) -> Floats:
            chosen = features.take(span_tokens(span_starts, span_ends), axis=1)
            return self._standard(PHRASING, feature_sets(chosen, lengths), lengths)

        scores[texts] = phrasing(starts[texts], ends[texts], inside[texts]) - _by_length(
            PASSAGE_HANDICAP, inside[texts]
        )
        rest_starts = np.stack([tokens.bounds[texts], ends[texts]], axis=1).ravel()
        rest_ends = np.stack([starts[texts], tokens.bounds[texts + 1]], axis=1).ravel()
        partial[texts] = phrasing(rest_starts, rest_ends, outside[texts]) < PLAIN_REST
        return scores, partial

    def save(self, path: Path) -> None:
        write_arrays(
            path,
            "text model",
            {"style_words": self.lexicon.style_words},
            weights=self.weights,
            lines=self.lines,
            human_curves=self.human_curves,
            vocabulary=self.lexicon.vocabulary.keys,
        )

    @classmethod
    def load(cls, path: Path) -> "TextModel":
        file = read_arrays(path, "text model", made_by="train")
        return cls(Lexicon(Vocabulary(file.arrays.pop("vocabulary")), file.header["style_words"]), **file.arrays)
