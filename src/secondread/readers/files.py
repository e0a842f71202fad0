"""An input file, wherever it lies: on disk, in a zip or on standard input."""

import hashlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO

from secondread.readers.decoding import SAMPLE_BYTES, decode, encoding_of, unix_lines
from secondread.readers.limits import MAX_FILE_BYTES, MAX_WHOLE_BYTES, check_size
from secondread.records.errors import InputError
from secondread.records.files import StrPath
from secondread.records.reviews import Source

STANDARD_INPUT = "standard input"

_FENCE = re.compile(r"\s*```[\w ]*(?=\n)")


@dataclass
class InputFile:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    path: Path | None = None
    fraction_read: float = 0.0
    _stream: IO[bytes] | None = None

    @classmethod
    def at(cls, path: StrPath) -> "InputFile":
        path = Path(path)
        with _reading(str(path)):
            if not path.is_file():  # a pipe can be read only once
                with path.open("rb") as pipe:
                    return cls.holding(str(path), pipe)
            return cls(str(path), path.stat().st_size, lambda: path.open("rb"), path)

    @classmethod
    def holding(cls, name: str, stream: IO[bytes]) -> "InputFile":
        whole = io.BytesIO()
        while block := stream.read(SAMPLE_BYTES):
            whole.write(block)
            check_size(name, whole.tell(), MAX_WHOLE_BYTES, "Save it as a file, and give the file's name.")
        data = whole.getvalue()
        return cls(name, len(data), lambda: io.BytesIO(data))

    @classmethod
    def standard_input(cls) -> "InputFile":
        return cls.holding(STANDARD_INPUT, sys.stdin.buffer)

    @cached_property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()  # noqa: PTH122 (a tenth of the time, for each of many files)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        check_size(self.name, self.size, MAX_FILE_BYTES)
        is_held = self.size < SAMPLE_BYTES and "head" in vars(self)  # a small file is opened only once
        with _reading(self.name), io.BytesIO(self.head) if is_held else self.opener() as stream:
            self._stream = stream
            yield stream

    @contextmanager
    def open_text(self, newline: str | None = None) -> Iterator[io.TextIOWrapper]:
        with self.open() as stream:
            try:
                yield io.TextIOWrapper(stream, self.encoding or "utf-8", newline=newline)
            except UnicodeError as error:
                raise InputError(
                    f"{self.name} is not {self.encoding or 'utf-8'} text near byte {stream.tell():,}: "
                    "it is damaged, or mixes encodings. Save it again as UTF-8."
                ) from error

    def read(self, limit: int = MAX_WHOLE_BYTES) -> bytes:
        check_size(self.name, self.size, limit)
        with self.open() as stream:
            return stream.read(self.size + 1)

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(min(self.size + 1, SAMPLE_BYTES))

    @cached_property
    def encoding(self) -> str | None:
        return encoding_of(self.head)

    @cached_property
    def head_text(self) -> str:
        return unix_lines(self.head.decode(self.encoding or "utf-8", errors="replace"))

    def unfenced(self) -> "InputFile":
        """Without the code fence that comes along from a chat or a README. Lines keep their numbers."""
        if not (fence := _FENCE.match(self.head_text)):
            return self
        inner, closing, after = decode(self.read())[fence.end() :].rpartition("\n```")
        if not closing or after.strip():  # a review that only opens with a block of code
            return self
        return self.holding(self.name, io.BytesIO(("\n" * fence[0].count("\n") + inner + "\n").encode()))

    def note_progress(self) -> None:
        if self._stream and not self._stream.closed:
            self.fraction_read = self._stream.tell() / max(self.size, 1)

    def source(self, format: str) -> Source:
        digest = hashlib.sha256()
        with self.open() as stream:
            while block := stream.read(SAMPLE_BYTES):
                digest.update(block)
        return Source(self.name, format, digest.hexdigest())


def is_clutter(name: str) -> bool:
    """Whether an operating system or an editor left the file or folder of this name, and not the user."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def files_under(folder: Path) -> list[Path]:
    """The user's files in a folder and its sub-folders, in the order of their names."""
    with _reading(str(folder)):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    paths = []
    for entry in entries:
        if not is_clutter(entry.name):
            paths += files_under(folder / entry.name) if entry.is_dir() else [folder / entry.name]
    return paths


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}. Check the path and its rights.") from error
