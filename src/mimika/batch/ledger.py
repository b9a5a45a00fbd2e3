"""What a batch has made in a folder, and from what.

A file is entered before it is put in place. So whenever a batch is killed, each file that it made
is known by its content, and a file with any other content is somebody's own.
"""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mimika.batch.names import folded
from mimika.errors import MimikaError

HOME = ".mimika-batch"
"""The batch's own folder, within the output folder."""
VERSION = 1


class Entry(NamedTuple):
    recipe: str
    """A digest of all that the file was made from."""
    source: str
    """The name of the manifest or the folder."""
    note: str


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Ledger:
    def __init__(self, out: Path, database: sqlite3.Connection) -> None:
        self._out, self._database = out, database
        self.drafts = out / HOME / "drafts"
        """Where finished files wait to be put in place."""

    def find(self, file: PurePosixPath) -> Entry | None:
        """The entry of a file that is there, if it is just as a batch left it."""
        query = "SELECT recipe, source, note FROM made WHERE file = ? AND digest = ?"
        found = self._database.execute(query, (_key(file), digest(self._out / file))).fetchone()
        return found and Entry(*(cell.decode(errors="replace") for cell in found))

    def place(self, draft: Path, file: PurePosixPath, entry: Entry) -> None:
        key = _key(file), digest(draft)
        cells = (cell.encode(errors="replace") for cell in entry)
        self._database.execute("REPLACE INTO made VALUES (?, ?, ?, ?, ?)", (*key, *cells))
        (target := self._out / file).parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        self._database.execute("DELETE FROM made WHERE file = ? AND digest != ?", key)

    def files(self) -> list[str]:
        found = self._database.execute("SELECT file FROM made")
        return [file.decode(errors="surrogatepass") for (file,) in found]


@contextmanager
def open_ledger(out: Path) -> Iterator[Ledger]:
    """Hold a folder for one batch. The system lets go of it however the process ends."""
    path = out / HOME / "ledger.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.parent.is_symlink() or path.is_symlink():
            raise MimikaError(f"{path} leads through a link, which a batch does not follow")
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            _prepare(database, path)
            ledger = Ledger(out, database)
            shutil.rmtree(ledger.drafts, ignore_errors=True)
            ledger.drafts.mkdir()
            try:
                yield ledger
            finally:
                shutil.rmtree(ledger.drafts, ignore_errors=True)
    except OSError as error:
        raise MimikaError(f"cannot write in '{out}': {error.strerror or error}") from None
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise MimikaError(f"another batch is writing in '{out}'") from None
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise MimikaError(f"{path} is damaged: delete it, and give --overwrite") from None
        raise MimikaError(f"cannot write in '{out}': {error}") from None


def made_in(out: Path) -> set[str]:
    """The whole paths, `folded`, of the files that batches have made in a folder."""
    if not (out / HOME).is_dir():
        return set()
    with open_ledger(out) as ledger:
        return {folded(str(out.resolve() / file)) for file in ledger.files()}


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
        raise MimikaError(f"{path} was written by a newer Mimika: update, or use another folder")
    database.executescript(f"""
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA user_version = {VERSION};
        CREATE TABLE IF NOT EXISTS made (
            file, digest, recipe, source, note, PRIMARY KEY (file, digest)
        ) WITHOUT ROWID;
    """)


def _key(file: PurePosixPath) -> bytes:
    return folded(str(file)).encode(errors="surrogatepass")
