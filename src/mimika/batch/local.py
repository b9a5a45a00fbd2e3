"""Jobs on this machine's cores."""

from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from mimika.batch.jobs import Job, Outcome
from mimika.batch.worker import CrashError, Worker


def run_locally(jobs: Sequence[Job], cores: int) -> Generator[tuple[int, Outcome]]:
    """Each job's index and outcome as it ends. With fewer jobs than cores, each gets several."""
    count = min(cores, len(jobs))
    workers = [Worker(threads=cores // count) for _ in range(count)]
    waiting = enumerate(jobs)
    running: dict[Future[Outcome], tuple[int, Worker]] = {}

    def feed(worker: Worker) -> None:
        if following := next(waiting, None):
            running[threads.submit(_outcome, worker, following[1])] = following[0], worker

    with ThreadPoolExecutor(count) as threads:
        try:
            for worker in workers:
                feed(worker)
            while running:
                # The timeout lets Ctrl-C through on Windows.
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    index, worker = running.pop(future)
                    feed(worker)
                    yield index, future.result()
        finally:
            for worker in workers:
                worker.close()


def _outcome(worker: Worker, job: Job) -> Outcome:
    try:
        return worker.run(job)
    except CrashError as error:
        return Outcome(str(error))
