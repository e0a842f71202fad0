"""Give every review an id that is unique in the run."""

import hashlib
import unicodedata
from collections import Counter

import polars as pl

from secondread.readers.tables.table import FILE, ROW, place
from secondread.records.errors import InputError

# A made id hashes this many letters from each end of the text, which tell reviews apart as well as all would.
_EDGE = 200
_RETYPED = " \t\n'\"-‘’“”–—".encode()  # what a word processor changes


def _letters(text: str) -> bytes:
    return unicodedata.normalize("NFKC", text).encode().translate(None, _RETYPED)


class ReviewIds:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._places: list[pl.DataFrame] = []
        self._made: Counter[str] = Counter()

    def complete(self, reviews: pl.DataFrame) -> pl.DataFrame:
        if reviews["review_id"].null_count():
            text = pl.col("text")
            rows = reviews.select("review_id", "paper_id", head=text.str.head(2 * _EDGE), tail=text.str.tail(2 * _EDGE))
            ids = [given or self._make(paper, head, tail) for given, paper, head, tail in rows.rows()]
            reviews = reviews.with_columns(pl.Series("review_id", ids, pl.String))
        expected = len(self._seen) + reviews.height
        self._seen.update(reviews["review_id"].to_list())
        self._places.append(reviews.select("review_id", FILE, ROW))
        if len(self._seen) < expected:
            raise self._repeated()
        return reviews.drop(FILE, ROW)

    def _make(self, paper: str | None, head: str, tail: str) -> str:
        """Decisions are tied to ids. A row number would pass to another review in a later export; a hash cannot."""
        letters = _letters(head)[:_EDGE] + _letters(tail)[-_EDGE:]
        made = f"{paper or 'review'}-{hashlib.sha256(letters).hexdigest()[:8]}"
        self._made[made] += 1
        return made if self._made[made] == 1 else f"{made}-{self._made[made]}"

    def _repeated(self) -> InputError:
        places = pl.concat(self._places)
        repeated = places.filter(~pl.col("review_id").is_first_distinct())["review_id"][0]
        pair = places.filter(pl.col("review_id") == repeated)
        return InputError(
            f"The review id {repeated!r} is repeated: {place(pair, 0)}, and {place(pair, 1)}. Remove the copy, or "
            "give each review its own id. If these are different reviews, `--column review_id=` has ids made for them."
        )
