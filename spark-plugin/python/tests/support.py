"""What several test modules share."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

TESTS = Path(__file__).parent
CHECKOUT = TESTS.parents[2]
PROGRAMS = TESTS / "programs"
# These JVMs end before the optimizing compiler would repay its time.
SHORT_LIVED_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
TIMEOUT_SECONDS = 900


class Clips(NamedTuple):
    """Two encodes of 40 frames of 160 x 90 at 25 frames a second, with a cut at frame 20."""

    folder: Path
    reference: Path
    distorted: Path


@contextmanager
def started(
    command: Sequence[object], folder: Path, env: Mapping[str, str] | None = None, **streams: Any
) -> Iterator[subprocess.Popen[str]]:
    """A process whose JVMs and executors end with it."""
    with subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env={**os.environ, **(env or {})},
        start_new_session=True,
        encoding="utf-8",
        **streams,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def run(
    command: Sequence[object], folder: Path, env: Mapping[str, str] | None = None, status: int = 0
) -> subprocess.CompletedProcess[str]:
    with started(command, folder, env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        out, err = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == status, f"{out[-4000:]}\n{err[-12000:]}"
    return subprocess.CompletedProcess(process.args, status, out, err)


def answer_of(finished: subprocess.CompletedProcess[str]) -> Any:
    """The JSON that a program printed among Spark's own lines."""
    (line,) = (line for line in finished.stdout.splitlines() if line.startswith("ANSWER "))
    return json.loads(line.removeprefix("ANSWER "))
