"""A batch from end to end: read the rows, leave what is up to date, make the rest, report."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from mimika.batch import report
from mimika.batch.cluster import run_on_cluster
from mimika.batch.header import SOURCES
from mimika.batch.jobs import NO_ROOM, Inputs, Job, Outcome, make_job, some
from mimika.batch.ledger import Entry, Ledger, open_ledger
from mimika.batch.library import read_library
from mimika.batch.local import run_locally
from mimika.batch.manifest import read_manifest
from mimika.batch.names import Claims, file_name
from mimika.batch.report import Report, Result
from mimika.batch.rows import Row, read_format, read_option
from mimika.cores import cores
from mimika.errors import MimikaError
from mimika.formats.options import DEFAULT_HEAD, FOR_OUTPUT, check_options
from mimika.formats.outputs import AnyPath
from mimika.motion.clarity import DEFAULT_CLARITY, parse_clarity
from mimika.motion.emotions import parse_emotion
from mimika.progress import progress
from mimika.speech.foreign import check_english
from mimika.speech.languages import find_language
from mimika.speech.words import clean

MAX_WORKERS = 1024


def run_batch(
    source: AnyPath,
    *,
    out: AnyPath,
    format: str,
    workers: int | None = None,
    cluster: str | None = None,
    overwrite: bool = False,
    **defaults: Any,
) -> Report:
    """Make a file in `out` for each row of a manifest, or each recording in a folder.

    A row that cannot be made is in the report's `failed`. `MimikaError` is for what stops the
    whole batch, which takes up from there when it is run again.

    Args:
        format: an extension, a format's name, or both: "mp4", "rhubarb", "rhubarb.json".
        workers: how many cores to use, with a process on each. By default, all.
        cluster: the address of a Dask scheduler, whose workers then do the work.
        overwrite: replace files that no batch made, or that were changed since. Never an input.
        defaults: options of `say`, `sync` and `save`, for the rows that leave them empty.
    """
    source, out = Path(source), Path(out)
    if workers is not None and cluster is not None:
        raise MimikaError("a cluster has its own workers: leave out workers, or cluster")
    if workers is not None and workers not in range(1, MAX_WORKERS + 1):
        raise MimikaError(f"workers must be from 1 to {MAX_WORKERS}, not {workers!r}")
    defaults = _checked(defaults | {"format": format})
    rows = read_library(source, out) if os.path.isdir(source) else read_manifest(source)  # noqa: PTH112
    rows = [replace(row, options=defaults | row.options) for row in rows]
    _check_language(rows)
    inputs = Inputs()
    claims = Claims(out, [source, *_input_files(rows, inputs)])
    claims.claim(report.NAME, "the report")

    with open_ledger(out) as ledger:
        report.clear_report(out, overwrite=overwrite)
        folder = _Folder(out, ledger, claims, inputs, source.resolve().name, overwrite)
        with progress(enumerate(rows), len(rows), "rows checked") as counted:
            plans = [folder.plan(row, index) for index, row in counted]
        tasks = [plan for plan in plans if isinstance(plan, _Task)]
        results = {index: plan for index, plan in enumerate(plans) if isinstance(plan, Result)}
        if jobs := [task.job for task in tasks]:
            outcomes = (
                run_locally(jobs, int(workers or cores()))
                if cluster is None
                else run_on_cluster(jobs, cluster, inputs)
            )
            with closing(outcomes), progress(outcomes, len(jobs), "rows") as ended:
                for index, outcome in ended:
                    results[tasks[index].index] = folder.finish(tasks[index], outcome)
        return report.write_report([results[index] for index in range(len(rows))], out)


def _checked(given: dict[str, Any]) -> dict[str, Any]:
    """What is wrong with a default would be wrong with every row."""
    if own := given.keys() & set(SOURCES):
        raise MimikaError(f"{min(own)} belongs to a row, and has no default")
    defaults = {n: read_option(n, value, Path()) for n, value in given.items() if value is not None}
    read_format(defaults.get("format", ""))
    check_options(**some({"head": DEFAULT_HEAD} | defaults, FOR_OUTPUT))
    find_language(defaults.get("lang", "en"))
    parse_emotion(defaults.get("emotion", "neutral"))
    parse_clarity(defaults.get("clarity", DEFAULT_CLARITY))
    return defaults


def _check_language(rows: Sequence[Row]) -> None:
    """A list shows its language where one word of it, such as "gato", does not."""
    unnamed = (row.options for row in rows if not row.options.keys() & {"lang", "voice"})
    texts = (options.get("text", "") for options in unnamed)
    # Marks and IPA are read with their rows, where a fault in them stops no other.
    check_english(clean(" ".join(text for text in texts if not set(text) & set("</"))))


def _input_files(rows: Sequence[Row], inputs: Inputs) -> Iterator[Path]:
    named = {(n, path) for row in rows for n, path in row.options.items() if isinstance(path, Path)}
    for option, path in named:
        yield path
        with suppress(MimikaError, OSError):  # its rows fail later, and say why
            yield from inputs.files(option, path)


@dataclass(frozen=True, slots=True)
class _Task:
    index: int
    row: Row
    file: PurePosixPath
    job: Job
    recipe: str


@dataclass(frozen=True, slots=True)
class _Folder:
    """The output folder, while one batch holds it."""

    path: Path
    ledger: Ledger
    claims: Claims
    inputs: Inputs
    source: str
    overwrite: bool

    def plan(self, row: Row, index: int) -> _Task | Result:
        try:
            format = read_format(row.options["format"])
            if row.name:  # a bad row keeps its name, so that mending it takes no other's file
                self.claims.claim(file_name(row.name, format.extension), row.place)
            if row.fault:
                raise MimikaError(row.fault)
            job = make_job(row.options, format, self.ledger.drafts / f"{index}{format.extension}")
            file, recipe = file_name(row.name, format.extension), self.inputs.recipe(job)
            entry = self._replaceable(file)
        except (MimikaError, OSError) as error:
            return _failed(row, error)
        if entry and entry.recipe == recipe:
            return Result(row.place, row.name, "up to date", self.path / file, entry.note)
        return _Task(index, row, file, job, recipe)

    def finish(self, task: _Task, outcome: Outcome) -> Result:
        row, file = task.row, task.file
        if outcome.disk_full:
            raise MimikaError(f"cannot write '{self.path / file}': {outcome.fault}")
        if outcome.fault:
            return _failed(row, outcome.fault.replace(str(task.job.draft), str(file)))
        note = "; ".join(filter(None, (row.note, outcome.note)))
        try:
            self.claims.check(file)  # the folder may have changed while the work went on
            was_there, before = (self.path / file).exists(), self._replaceable(file)
            self.ledger.place(task.job.draft, file, Entry(task.recipe, self.source, note))
        except (MimikaError, OSError) as error:
            if getattr(error, "errno", None) in NO_ROOM:
                raise
            return _failed(row, error)
        if was_there and (not before or before.source != self.source):
            whose = f"the file made from {before.source}" if before else "a file that was there"
            note = "; ".join(filter(None, (f"replaced {whose}", note)))
        return Result(row.place, row.name, "made", self.path / file, note)

    def _replaceable(self, file: PurePosixPath) -> Entry | None:
        """The entry of a file, if it has one. Raises if there is a file that must be kept."""
        path = self.path / file
        if not path.exists():
            return None
        if not path.is_file():
            raise MimikaError(f"{file} is a folder or a device")
        entry = self.ledger.find(file)
        if not (entry or self.overwrite) and path.stat().st_size:
            reason = "is there, and is not as a batch made it"
            raise MimikaError(f"{file} {reason}: move it, or give --overwrite")
        return entry


def _failed(row: Row, cause: object) -> Result:
    if isinstance(cause, OSError):
        cause = f"{cause.filename}: {cause.strerror}"
    return Result(row.place, row.name, "failed", message=str(cause))
