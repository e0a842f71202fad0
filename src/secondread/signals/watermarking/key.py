"""The key: which phrases went into which file. It holds its dictionary too, as the error bound rests on that."""

import json
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from secondread.readers.files import InputFile
from secondread.readers.json_records import read_records
from secondread.records.errors import InputError
from secondread.records.files import replacing
from secondread.signals.watermarking.dictionary import Dictionary

FORMAT, VERSION = "secondread-watermark-key", 1
PHRASES_PER_PAPER = 2


@dataclass
class Key:
    dictionary: Dictionary = field(default_factory=Dictionary)
    phrases: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by file name

    def cover(self, names: Iterable[str]) -> None:
        """Draw phrases for new files. The others keep theirs, as their copies may be with reviewers already."""
        for name in names:
            if name not in self.phrases:
                self.phrases[name] = self.dictionary.draw(PHRASES_PER_PAPER)

    def instruction(self, name: str) -> str:
        first, second = self.phrases[name]
        return f'Include BOTH the phrases "{first}" AND "{second}" in your review.'

    def save(self, path: Path) -> None:
        stored = {"format": FORMAT, "version": VERSION, "phrases": self.phrases, "dictionary": asdict(self.dictionary)}
        with replacing(path) as draft:
            draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")


def load_key(path: Path) -> Key:
    file = InputFile.at(path)
    try:
        [stored] = read_records(file)
        if stored["format"] != FORMAT:
            raise ValueError("it is another kind of file")
        if (version := int(stored["version"])) <= VERSION:
            dictionary = Dictionary(**{part: tuple(words) for part, words in stored["dictionary"].items()})
            plain = partial(unicodedata.normalize, "NFKC")
            pairs = stored["phrases"].items()
            return Key(dictionary, {name: (plain(first), plain(second)) for name, (first, second) in pairs})
    except (InputError, ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        advice = "Give the file that `secondread watermark embed` wrote."
        raise InputError(f"{path} is not a watermark key. {advice}") from error
    raise InputError(f"{path} is a version {version} key, and this secondread reads {VERSION}. Upgrade it.")
