"""Ids, numbers, answers and times, as people and spreadsheets spell them."""

from collections.abc import Mapping

import polars as pl

from secondread.readers.tables.table import place
from secondread.records.errors import InputError

_NOTHING = ("", "-", "–", "?", "n/a", "na", "#n/a", "nan", "null", "undefined", "unknown", "not applicable")
YES_NO = {
    "true": r"(yes|y|true|t|1(\.0)?|x|✓|✔|disclosed|ja|oui|s[ií]|wahr|vrai)",
    "false": r"(no|n|false|f|0(\.0)?|none|not disclosed|undisclosed|nein|non|falsch|faux)",
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = (
    r"[ t,]+(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d+)?)? ?(?<half>[ap]m)? ?"
    r"(?:utc|gmt)?(?:(?<sign>[+-])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?"
)
_DAYS = (
    r"^(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})",
    r"^(?<day>\d{1,2})[ -](?<month>[a-z]{3})[a-z]*[ ,-]+(?<year>\d{4})",
    r"^(?<month>[a-z]{3})[a-z.]* (?<day>\d{1,2}),? (?<year>\d{4})",
    r"^(?<day>\d{1,2})\.(?<month>\d{1,2})\.(?<year>\d{4})",
)
_DAY_FIRST = r"^(?<day>\d{1,2})[/-](?<month>\d{1,2})[/-](?<year>\d{4})"
_MONTH_FIRST = r"^(?<month>\d{1,2})[/-](?<day>\d{1,2})[/-](?<year>\d{4})"


def clean_id(cells: pl.Series) -> pl.Series:
    """12.0, which a spreadsheet makes of 12, is 12. 007 stays 007, and a link to an OpenReview forum is its id."""
    cell = pl.first().str.replace_many(list("０１２３４５６７８９"), list("0123456789"))
    number = cell.cast(pl.Float64, strict=False)
    is_exponent = cell.str.contains(r"^\d(\.\d+)?[eE]\+\d+$") & (number < 1e9) & (number == number.round())
    plain = cell.str.replace(r"^(\d+)[.,]0$", "$1").str.replace(r"^https?://[^/]+/forum\?id=([\w-]+)$", "$1")
    cleaned = pl.when(is_exponent).then(number.cast(pl.Int64, strict=False).cast(pl.String)).otherwise(plain)
    return cells.to_frame().select(cleaned).to_series()


def clean_text(cells: pl.Series) -> pl.Series:
    if cells.str.contains_any(["\r", "_x000D_", "\xa0"]).any():
        return cells.str.replace_many({"_x000D_\n": "\n", "\r\n": "\n", "\r": "\n", "\xa0": " "}, leftmost=True)
    return cells


def parse_number(cells: pl.Series) -> pl.Series:
    """A cell that is one number, such as "0,5", "5E-01" or an accountant's "(0.5)"; null for any other."""
    plain = cells.str.normalize("NFKC").str.replace_many({"−": "-", ",": "."})
    return plain.str.replace(r"^\((\d.*)\)$|^(\d.*)-$", "-$1$2").cast(pl.Float64, strict=False)


def parse_score(cells: pl.Series) -> pl.Series:
    """The number that opens a cell such as "6: Weak accept", "4,5" or "3/5"; null if there is none."""
    plain = cells.str.normalize("NFKC").str.replace("−", "-", literal=True)
    number = plain.str.extract(r"^\(?([+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?)(?:\W|$)").str.replace(",", ".")
    scores = number.cast(pl.Float64, strict=False)
    return scores.set(scores.is_infinite().fill_null(False), None)


def is_filled(cells: pl.Series) -> pl.Series:
    return cells.is_not_null() & ~cells.str.to_lowercase().is_in(_NOTHING).fill_null(False)


def parse_choice(table: str, rows: pl.DataFrame, column: str, patterns: Mapping[str, str], hint: str) -> pl.Series:
    """The name of the first pattern that opens each cell. A cell that fits none is refused, with its place."""
    cell = pl.col(column).str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s_-]+", " ")
    fits = [pl.when(cell.str.contains(rf"^{text}($|\s*[,.:;(])")).then(pl.lit(name)) for name, text in patterns.items()]
    chosen = rows.select(pl.coalesce(fits).alias(column)).to_series()
    strange = rows.filter(chosen.is_null() & is_filled(rows[column]))
    if strange.height:
        raise InputError(f"{place(strange, table=table)}: {column} is {strange[column][0][:50]!r}. Write {hint}.")
    return chosen


def parse_yes_no(table: str, rows: pl.DataFrame, column: str) -> pl.Series:
    return parse_choice(table, rows, column, YES_NO, "yes or no") == "true"


def parse_time(cells: pl.Series) -> pl.Series:
    """Times in UTC. 01/02/2024 is null, unless another cell settles which is the month."""
    frame = cells.str.to_lowercase().to_frame("cell")
    cell, number = pl.col("cell"), pl.col("cell").cast(pl.Float64, strict=False)
    epoch_ms = (
        pl.when(number.is_between(1e11, 1e13)).then(number)
        .when(number.is_between(1e8, 1e10)).then(number * 1000)
        .when(number.is_between(20_000, 80_000)).then(((number - 25_569) * 86_400).round() * 1000)  # a sheet's days
    )  # fmt: skip
    frame = frame.with_columns(
        epoch=epoch_ms.cast(pl.Int64).cast(pl.Datetime("ms")),
        sure=pl.coalesce(map(_day, _DAYS)),
        day_first=_day(_DAY_FIRST),
        month_first=_day(_MONTH_FIRST),
        clock=cell.str.extract_groups(_CLOCK),
    )
    lead = frame["month_first"].count() - frame["day_first"].count()
    either = pl.when(pl.col("day_first") == pl.col("month_first")).then("day_first")
    day = pl.coalesce("sure", either if lead == 0 else pl.col("month_first" if lead > 0 else "day_first"))
    return frame.select(pl.coalesce("epoch", day + _time_of_day()).alias(cells.name)).to_series()


def _day(pattern: str) -> pl.Expr:
    numbers = {name: str(number) for number, name in enumerate(_MONTHS, 1)}
    parts = pl.col("cell").str.extract_groups(pattern).struct
    spelled = parts.with_fields(
        iso=pl.concat_str(pl.field("year"), pl.field("month").replace(numbers), pl.field("day"), separator="-")
    )
    return spelled.struct.field("iso").str.to_date("%Y-%m-%d", strict=False).cast(pl.Datetime("ms"))


def _time_of_day() -> pl.Expr:
    clock = pl.col("clock").struct

    def part(name: str) -> pl.Expr:
        return clock.field(name).cast(pl.Float64, strict=False).fill_null(0)

    half = clock.field("half")
    hour = pl.when(half.is_null()).then(part("hour")).otherwise(part("hour") % 12 + 12 * (half == "pm"))
    zone = (60 * part("zone_hour") + part("zone_minute")) * pl.when(clock.field("sign") == "-").then(-1).otherwise(1)
    seconds = 60 * (60 * hour + part("minute") - zone) + part("second") + part("fraction")
    return (1000 * seconds).round().cast(pl.Int64).cast(pl.Duration("ms"))
