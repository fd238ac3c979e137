"""A byte for each deal of a local run, in a temporary file once there are many."""

import tempfile
from collections.abc import Iterator
from io import RawIOBase
from pathlib import Path

from winnable.library.local.processes import CutShort

# A small run never touches the disk.
SPILL_BYTES = 2**20

# What a run may hold in memory while the disk is full.
MOST_IN_MEMORY = 2**27


class Spool:
    """Bytes that grow at the end. The older ones are in the file, and the rest in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._file: RawIOBase | None = None
        self._on_disk = 0
        self._tail = bytearray()

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def append(self, piece: bytes) -> None:
        self._tail += piece

    def make_room(self) -> None:
        """Raises CutShort if neither the disk nor memory should take more. Nothing is lost."""
        try:
            while len(self._tail) >= SPILL_BYTES:
                self._spill()
        except OSError as error:
            if len(self._tail) >= MOST_IN_MEMORY:
                raise CutShort(
                    f"Cannot keep more verdicts in a temporary file: {error.strerror}. They need a"
                    f" byte for each deal in {self._folder or 'the folder that TMPDIR names'}."
                ) from None

    def read(self, start: int, count: int) -> Iterator[bytes]:
        stop = start + count
        while start < min(stop, self._on_disk):
            assert self._file is not None
            self._file.seek(start)
            piece = self._file.read(min(SPILL_BYTES, stop - start, self._on_disk - start))
            start += len(piece)
            yield piece
        for offset in range(start - self._on_disk, stop - self._on_disk, SPILL_BYTES):
            yield bytes(self._tail[offset : min(offset + SPILL_BYTES, stop - self._on_disk)])

    def change(self, offset: int, value: int) -> None:
        if offset >= self._on_disk:
            self._tail[offset - self._on_disk] = value
        else:
            assert self._file is not None
            self._file.seek(offset)
            self._file.write(bytes([value]))

    def _spill(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
        self._file.seek(self._on_disk)
        written = self._file.write(self._tail[:SPILL_BYTES])
        self._on_disk += written
        del self._tail[:written]
