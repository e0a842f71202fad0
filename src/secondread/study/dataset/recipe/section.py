"""One table of a TOML file, read so that every complaint names its key."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from secondread.readers.decoding import decode
from secondread.readers.files import InputFile
from secondread.records.errors import InputError

T = TypeVar("T")

_LARGEST_FILE = 2**20
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    date: "a date such as 2020-01-31, without quotes",
    list: "a list in [brackets]",
    dict: "a table",
}


class Section:
    def __init__(self, values: dict[str, Any], file: Path, prefix: str = "") -> None:
        self.values, self.file, self._prefix = values, file, prefix

    @classmethod
    def read(cls, file: Path) -> "Section":
        recipe = InputFile.at(file)
        if recipe.size > _LARGEST_FILE:
            raise InputError(f"{file} is over 1 MB, so it is not a recipe. `secondread dataset init` writes one.")
        try:
            return cls(tomllib.loads(decode(recipe.unfenced().read()).replace("\xa0", " ")), file)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{file} cannot be read as TOML: {error}.") from None

    def error(self, key: str, complaint: str) -> InputError:
        return InputError(f"{self.file}, key `{self._prefix}{key}`: {complaint}")

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """Put the key before a complaint about what it points to."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"there is no such key. {_choices(key, keys)}")

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if kind in (int, float) and isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", value):
            value = float(value) if "." in value else int(value)
        if value is not None and type(value) is not kind and (type(value), kind) != (int, float):
            raise self.error(key, f"it must be {_KINDS[kind]}, not {str(value)[:60]!r}.")
        return value

    def require(self, key: str, kind: type[T]) -> T:
        value = self.get(key, kind)
        if value is None or value == "":
            raise self.error(key, f"it is missing. Give {_KINDS[kind]}.")
        return value

    def texts(self, key: str, choices: Collection[str] | None = None) -> list[str]:
        """A list of texts, or one text alone; empty where the key is absent."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if key in self.values and not (values and all(isinstance(text, str) and text for text in values)):
            raise self.error(key, "it must be text in quotes, or a list of such texts.")
        for text in values:
            if choices is not None and text not in choices:
                raise self.error(key, f"{text!r} is not known. {_choices(text, choices)}")
        return list(dict.fromkeys(values))

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        return self.texts(key, choices)[0] if self.get(key, str) is not None else None

    def paths(self, key: str) -> list[Path]:
        """Files or folders that exist, named from the recipe's own folder."""
        paths = [self.file.parent / Path(text).expanduser() for text in self.texts(key)]
        for path in paths:
            if not path.exists():
                raise self.error(key, f"{path} does not exist. Paths start from the recipe's folder.")
        return paths

    def path(self, key: str) -> Path | None:
        return self.paths(key)[0] if self.get(key, str) is not None else None

    def table(self, key: str) -> "Section":
        return Section(self.get(key, dict) or {}, self.file, f"{self._prefix}{key}.")

    def tables(self, key: str) -> list["Section"]:
        entries = self.values.get(key)
        if not (entries and isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise self.error(key, f"give at least one, each under a line that says [[{key}]].")
        return [Section(entry, self.file, f"{self._prefix}{key}[{n}].") for n, entry in enumerate(entries, 1)]


def _choices(given: str, choices: Collection[str]) -> str:
    close = get_close_matches(given.lower(), list(choices), n=1, cutoff=0.75)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(choices)}."
