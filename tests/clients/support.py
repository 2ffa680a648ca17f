"""The built program, and servers on loopback."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from typing_extensions import Self

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["DROVEWAY_BUILD"])
PROGRAM = BUILD / "bin/droveway"


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """The standard output of a command that must succeed."""
    ended = subprocess.run(
        command, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True, timeout=600, check=False
    )
    assert ended.returncode == 0, f"{command}\n{ended.stdout}\n{ended.stderr}"
    return ended.stdout


def gate_outcome(address: str) -> str:
    """The Python example's last line, which every other language's must match, hash and all."""
    line = run(sys.executable, ROOT / "clients/python/examples/gate.py", address).splitlines()[-1]
    assert line.startswith("100 agents arrived")
    return line


class RunningServer:
    """It keeps its address when it is started again."""

    def __init__(self, *options: str | Path, program: Path = PROGRAM) -> None:
        self._state_home = tempfile.TemporaryDirectory()
        self._command = ["env", f"XDG_STATE_HOME={self._state_home.name}", program, "serve", "--threads", "1", *options]
        self.address = "127.0.0.1:0"
        self.start()

    def start(self) -> None:
        self._process = subprocess.Popen([*self._command, "--listen", self.address], stdout=subprocess.PIPE, text=True)
        assert self._process.stdout
        self.address = self._process.stdout.readline().removeprefix("listening on ").strip()
        assert self.address, "the server did not start"

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        self._process.send_signal(how)
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._state_home.cleanup()
