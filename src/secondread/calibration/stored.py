"""A calibration: the groups of honest scores for each test, and what they were made with."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from secondread.calibration.groups import Group, worst_p
from secondread.calibration.share import ShareModel
from secondread.records.arrays import read_arrays, revision_of, write_arrays
from secondread.records.errors import InputError
from secondread.signals.anchor import CALIBRATED_ANCHORS, Floats

WORDING, AUTHORSHIP = "wording", "authorship"
# These exist once for each number of anchors, and the last two also with and without the manuscript.
COSINE, ANCHOR, FUSED = "cosine", "anchor", "fused"
WITH_MANUSCRIPT = ", manuscript"


def anchored_test(test: str, anchors: int, manuscript: bool = False) -> str:
    return f"{test}, {min(anchors, CALIBRATED_ANCHORS)} anchors" + (WITH_MANUSCRIPT if manuscript else "")


@dataclass(frozen=True)
class Calibration:
    description: str
    made_with: Mapping[str, str]  # a part of the scoring, and its name and revision
    tests: Mapping[str, list[Group]]
    anchor_generators: list[str]  # whose anchors the anchor tests were calibrated with
    percentiles: Mapping[str, Mapping[str, list[float]]]  # of each score, among each kind of review
    shares: ShareModel

    @property
    def revision(self) -> str:
        return revision_of(*(group.scores for groups in self.tests.values() for group in groups))

    def groups(self, test: str) -> list[Group]:
        if test not in self.tests:
            raise InputError(
                f"The calibration ({self.description}) has no human reviews for the test '{test}'. "
                "Run `secondread calibrate` with as many anchors for each paper as this scan has."
            )
        return self.tests[test]

    def vote_p(self, votes: Floats, anchors: NDArray[np.int64]) -> Floats:
        """Each review's vote against human reviews with as many anchors. NaN for a review with none."""
        p = np.full(votes.size, np.nan)
        for count in np.unique(anchors[anchors > 0]):
            p[anchors == count] = worst_p(self.groups(anchored_test(COSINE, count)), votes[anchors == count])
        return p

    def require_made_with(self, parts: Mapping[str, str]) -> None:
        """A threshold means nothing for scores from another model."""
        for part, used in parts.items():
            if self.made_with.get(part) != used:
                raise InputError(
                    f"The calibration ({self.description}) was made with the {part} '{self.made_with.get(part)}', "
                    f"but this run uses '{used}'. Use the same {part}, or make a new calibration with "
                    "`secondread calibrate`."
                )

    def save(self, path: Path) -> None:
        header = {
            "description": self.description,
            "made_with": self.made_with,
            "anchor_generators": self.anchor_generators,
            "percentiles": self.percentiles,
            "shares": asdict(self.shares),
            "tests": {
                test: [(group.name, group.scores.size, group.only_tightens) for group in groups]
                for test, groups in self.tests.items()
            },
        }
        scores = np.concatenate([group.scores for groups in self.tests.values() for group in groups])
        write_arrays(path, "calibration", header, scores=scores)

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        file = read_arrays(path, "calibration", made_by="calibrate")
        header, scores, start = file.header, file.arrays["scores"], 0
        tests: dict[str, list[Group]] = {}
        for test, groups in header["tests"].items():
            for name, size, only_tightens in groups:
                tests.setdefault(test, []).append(Group(name, scores[start : start + size], only_tightens))
                start += size
        plain = {key: header[key] for key in ("description", "made_with", "anchor_generators", "percentiles")}
        return cls(tests=tests, shares=ShareModel(**header["shares"]), **plain)
