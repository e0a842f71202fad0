"""Fit the text model, once for each fold of papers."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from secondread.calibration.fitting.corpus import ASSESSED, COMPOSED, FOLDS, HUMAN, PreparedCorpus, at_most, shuffled
from secondread.calibration.fitting.damage import FITTING_QUESTIONS, in_third_person, under_questions
from secondread.calibration.fitting.word_statistics import fit_lexicon
from secondread.records.progress import listener
from secondread.signals.ngrams import FEATURES, WORD_FEATURES, Lexicon, feature_sets, span_tokens, token_features
from secondread.signals.text_model import DICTION, PHRASING, Floats, TextModel, log_length
from secondread.text.chunks import chunks, map_chunks
from secondread.text.prepare import prepare
from secondread.text.tokens import Indices, tokenize

# Caps on each source, kind and generator, so that the largest source does not set the style.
LLM_REVIEWS_A_GROUP = 1200
CROP_TOKENS = (60, 280)
_MIN_TEXTS_A_FEATURE = 4
# Single words alone scatter widely among human reviews, and some of the other head steadies them.
_PHRASING_IN_DICTION = 0.35
_KIND = pl.col("authorship")


@dataclass(frozen=True)
class Head:
    """A linear support-vector machine, and what it learns from."""

    positive: pl.Expr
    weight: pl.Expr  # of each example, before the two classes are balanced; 0 leaves it out
    cost: float
    rarity_power: float  # rare features are scaled up by their inverse document frequency to this power
    words_only: bool = False  # it reads single words, topic words among them, in place of style words and their runs


def _by_kind(**weights: float) -> pl.Expr:
    return _KIND.replace_strict(weights, default=1.0, return_dtype=pl.Float64)


_WORDED = ~_KIND.is_in(["human", "abstract"])
# An example from a small group weighs more.
_BALANCE = pl.when(_WORDED).then(pl.len().over("source", "authorship", "generator").pow(-0.5)).otherwise(1.0)
# A venue with only human reviews weighs little, or its field's words would teach that nobody there uses an LLM.
_ONE_SIDED = pl.when(_KIND == "human", ~_WORDED.any().over("venue")).then(0.15).otherwise(1.0)
HEADS = (
    Head(_WORDED, _BALANCE * _ONE_SIDED * _by_kind(polished=0.15, abstract=0.25), cost=0.3, rarity_power=1.75),
    Head(_WORDED, pl.col("whole") * _by_kind(abstract=0.06), cost=0.1, rarity_power=2, words_only=True),
    Head(
        COMPOSED,
        _by_kind(human=0.0, abstract=0.0, from_notes=0.4)
        * pl.when("humanized").then(0.0).when("whole").then(1.0).otherwise(0.3)
        * pl.len().over("source", "authorship").pow(-0.35),
        cost=0.1,
        rarity_power=1.25,
    ),
)


@dataclass(frozen=True)
class CrossFit:
    """`folds[i]` has seen no paper of fold i. `model`, their average, is the one to scan with."""

    model: TextModel
    folds: list[TextModel]

    def score_unseen(self, reviews: pl.DataFrame) -> pl.DataFrame:
        """The reviews, in order, with the scores of the models that never saw them."""
        parts = reviews.with_row_index("_order").partition_by("fold")
        scored = [part.with_columns(self.folds[part["fold"][0]].score(part["prepared"])) for part in parts]
        return pl.concat(scored).sort("_order").drop("_order")


def fit_text_model(corpus: PreparedCorpus) -> CrossFit:
    labelled = corpus.reviews.filter(ASSESSED, _KIND.is_in(["human", "ai", "polished", "from_notes"]))
    lexicon = fit_lexicon(labelled.filter(_KIND.is_in(["human", "ai"]), ~pl.col("humanized")))
    examples, matrix = _examples(labelled, corpus.abstracts, lexicon)
    fold = examples["fold"].to_numpy()
    with listener().task("Fitting", len(HEADS) * FOLDS) as advance:
        weights, intercepts = np.zeros((FOLDS, len(HEADS), FEATURES), np.float32), np.zeros((FOLDS, len(HEADS)))
        for number, head in enumerate(HEADS):
            positive, weight = (examples.select(value).to_series().to_numpy() for value in (head.positive, head.weight))
            for left_out in range(FOLDS):
                rows = (fold != left_out) & (weight > 0)
                fitted = _fit_head(head, lexicon, matrix[rows], positive[rows], weight[rows])
                weights[left_out, number], intercepts[left_out, number] = fitted
                advance(1)

    weights[:, DICTION] += _PHRASING_IN_DICTION * weights[:, PHRASING]
    intercepts[:, DICTION] += _PHRASING_IN_DICTION * intercepts[:, PHRASING]
    folds = [_quantized(lexicon, *fitted) for fitted in zip(weights, intercepts, strict=True)]
    curves = _human_curves(folds, labelled.filter(HUMAN))
    average = _quantized(lexicon, weights.mean(axis=0), intercepts.mean(axis=0))
    return CrossFit(replace(average, human_curves=curves), [replace(model, human_curves=curves) for model in folds])


def _examples(
    labelled: pl.DataFrame, abstracts: pl.DataFrame, lexicon: Lexicon
) -> tuple[pl.DataFrame, sparse.csr_matrix]:
    """Each review whole and cut short, some under a form's questions, and abstracts, pasted or recast."""
    llm = at_most(
        labelled.filter(~HUMAN, COMPOSED | ~pl.col("humanized")),
        LLM_REVIEWS_A_GROUP,
        "source",
        "authorship",
        "generator",
    )
    reviews = pl.concat([labelled.filter(HUMAN), llm]).select(
        "prepared", "fold", "source", "venue", "authorship", "generator", "humanized"
    )
    formed = shuffled(reviews).head(reviews.height // 8)
    formed = formed.with_columns(prepared=prepare(under_questions(formed["prepared"], FITTING_QUESTIONS)))
    pasted = abstracts.select("prepared", "fold", source=pl.lit(""), authorship=pl.lit("abstract"), humanized=False)
    recast = pasted.with_columns(prepared=in_third_person(pasted["prepared"]))
    whole = pl.concat([reviews, formed, pasted, recast], how="diagonal")
    draw = np.random.default_rng(0)
    matrices = map_chunks(lambda chunk: _matrix(chunk, lexicon), whole["prepared"])
    matrices += [_matrix(chunk, lexicon, draw) for chunk in chunks(reviews["prepared"])]
    examples = pl.concat([whole.with_columns(whole=True), reviews.with_columns(whole=False)])
    return examples.drop("prepared"), sparse.vstack(matrices, format="csr")


def _matrix(prepared: pl.Series, lexicon: Lexicon, crop: np.random.Generator | None = None) -> sparse.csr_matrix:
    tokens = tokenize(prepared)
    features, lengths = token_features(tokens, lexicon), np.diff(tokens.bounds)
    if crop is not None:
        kept = np.minimum(lengths, crop.integers(*CROP_TOKENS, lengths.size))
        # Many start at the top, as a summary of the paper is the hardest part to tell.
        starts = tokens.bounds[:-1] + crop.integers(0, lengths - kept + 1) * (crop.random(lengths.size) > 0.3)
        features, lengths = features.take(span_tokens(starts, starts + kept), axis=1), kept
    sets = feature_sets(features, lengths)
    sizes = np.diff(sets.bounds)
    values = np.repeat(1 / np.sqrt(np.maximum(sizes, 1)), sizes).astype(np.float32)
    return sparse.csr_matrix((values, sets.features.astype(np.int32), sets.bounds), shape=(sizes.size, FEATURES))


def _fit_head(
    head: Head, lexicon: Lexicon, matrix: sparse.csr_matrix, positive: NDArray[np.bool_], weight: Floats
) -> tuple[NDArray[np.float32], float]:
    texts = np.bincount(matrix.indices, minlength=FEATURES)
    texts[slice(WORD_FEATURES, None) if head.words_only else lexicon.topic_features] = 0
    scale = (np.log(positive.size / (texts + 1)) + 1) ** head.rarity_power * (texts >= _MIN_TEXTS_A_FEATURE)
    scale = (scale / np.sqrt(scale**2 @ texts / matrix.nnz)).astype(np.float32)
    matrix.data *= scale.take(matrix.indices)
    matrix.eliminate_zeros()
    class_totals = np.where(positive, weight[positive].sum(), weight[~positive].sum())
    machine = LinearSVC(C=head.cost, dual=True, tol=0.1, random_state=0)
    machine.fit(matrix, positive, sample_weight=weight / class_totals * positive.size / 2)
    return machine.coef_[0] * scale, machine.intercept_[0]


def _quantized(lexicon: Lexicon, weights: NDArray[np.float32], intercepts: Floats) -> TextModel:
    steps = np.maximum(np.abs(weights).max(axis=1), 1e-9) / np.iinfo(np.int16).max
    whole_numbers = np.rint(weights / steps[:, None]).astype(np.int16)
    return TextModel(lexicon, whole_numbers, np.stack([steps, intercepts], axis=1), np.empty(0))


def _human_curves(folds: list[TextModel], humans: pl.DataFrame) -> Floats:
    """Short reviews score higher and scatter more. Measure by how much, on reviews unseen in fitting."""
    scores: dict[int, list[Floats]] = {PHRASING: [], DICTION: []}
    lengths: list[Indices] = []
    for part in humans.partition_by("fold"):
        model = folds[part["fold"][0]]
        for tokens in map_chunks(tokenize, part["prepared"]):
            lengths.append(np.diff(tokens.bounds))
            sets = feature_sets(token_features(tokens, model.lexicon), lengths[-1])
            for head, found in scores.items():
                found.append(model.raw(head, sets))
    x = log_length(np.concatenate(lengths))
    return np.array([_centre_and_spread(x, np.concatenate(found)) for found in scores.values()])


def _centre_and_spread(x: Floats, scores: Floats) -> list[Floats]:
    if scores.size < 1000:
        return [np.array([0, 0, np.median(scores)]), np.array([0, 0, scores.std() or 1])]
    bands = np.array_split(np.argsort(x, kind="stable"), 10)
    middles = [x[band].mean() for band in bands]
    centre = np.polyfit(middles, [np.median(scores[band]) for band in bands], 2)
    # The upper tail is what matters, and it is not a normal one.
    tails = [np.quantile(scores[band] - np.polyval(centre, x[band]), 0.99) / 2.33 for band in bands]
    return [centre, np.concatenate([[0], np.polyfit(middles, tails, 1)])]
