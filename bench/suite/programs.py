"""Builds and runs the programs that measure. Each measurement is a process of its own."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
BIN = BUILD / "bin"
PYRVO = "pyrvo==0.4.3"
VENV = BUILD / "rvo2-venv"
LONGEST_SECONDS = 400

Figures = dict[str, Any]


class NotMeasured(Exception):
    """Something optional is missing, or a run is too slow. The message says which."""


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


def output_of(*command: str | Path, stdin: bytes = b"") -> bytes:
    try:
        return subprocess.run(
            command, cwd=ROOT, input=stdin, stdout=subprocess.PIPE, timeout=LONGEST_SECONDS, check=True
        ).stdout
    except subprocess.TimeoutExpired:
        raise NotMeasured(f"a run took over {LONGEST_SECONDS} s") from None


def build() -> None:
    def require(*command: str | Path) -> None:
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)

    require("scripts/install_packages.sh", "build")
    # A folder that is already configured keeps its other options, so that nothing is rebuilt for them.
    folder = ["-B", str(BUILD)] if (BUILD / "build.ninja").exists() else ["--preset=default", "-DDROVEWAY_TESTS=OFF"]
    require("cmake", *folder, "-DDROVEWAY_BENCH=ON", "--log-level=WARNING")
    require("cmake", "--build", BUILD, "--target", "droveway", "droveway-probe", "droveway-fields", "droveway-routes")


def probe(*arguments: str | int, stdin: bytes = b"") -> Figures:
    figures: Figures = json.loads(output_of(BIN / "droveway-probe", *map(str, arguments), stdin=stdin))
    if "not_measured" in figures:
        raise NotMeasured(figures["not_measured"])
    return figures


def stress(workload: str, agents: int, threads: int = 1, seconds: int = 2) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        options = [f"--agents={agents}", f"--threads={threads}", f"--seconds={seconds}", f"--report={report}"]
        output_of(BIN / "droveway", "stress", workload, "--backend=cpu", *options)
        run = json.loads(report.read_text())["runs"][0]
    return {"tick_ms": run["tick"]["mean_ms"], "ms_per_agent": run["tick"]["mean_ms"] / run["agents"], **run}


def fields() -> Figures:
    return {case["name"]: case for case in json.loads(output_of(BIN / "droveway-fields"))["cases"]}


def untidy_input() -> Figures:
    figures: Figures = json.loads(output_of(BIN / "droveway-routes", "untidy"))
    return figures


def over_grpc(agents: int, *, in_memory: bool = True) -> Figures:
    command = [str(BIN / "droveway"), "serve", "--listen=127.0.0.1:0", "--backend=cpu", "--threads=1"]
    with (
        tempfile.TemporaryDirectory(dir=BUILD) as state_home,
        subprocess.Popen(
            [*command, "--in-memory"] if in_memory else command,
            env={**os.environ, "XDG_STATE_HOME": state_home},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as server,
    ):
        try:
            assert server.stdout and server.stderr
            ready = server.stdout.readline()
            if not ready:
                raise ChildProcessError(f"the server did not start: {server.stderr.read()}")
            return probe("grpc", agents, ready.split()[-1])
        finally:
            server.terminate()


def disk_sync() -> Figures:
    """The median time to add a little to a file and wait for the disk."""
    times = []
    with tempfile.TemporaryFile(dir=BUILD, buffering=0) as file:
        for _ in range(101):
            start = time.perf_counter()
            file.write(bytes(100))
            os.fdatasync(file.fileno())
            times.append(1000 * (time.perf_counter() - start))
    return {"ms": statistics.median(times)}


def install_rvo2() -> None:
    done = VENV / PYRVO
    if done.exists():
        return
    if not succeeds(sys.executable, "-c", "import ensurepip"):
        succeeds("scripts/install_packages.sh", "python3-venv")
    # Its dependencies serve only its examples.
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", "--retries=1"]
    if not (
        succeeds(sys.executable, "-m", "venv", "--clear", VENV)
        and succeeds(VENV / "bin/pip", "install", *options, PYRVO)
        and succeeds(VENV / "bin/python", "-c", "import pyrvo")
    ):
        raise NotMeasured(f"{PYRVO} did not install")
    done.touch()


def rvo2(agents: int) -> Figures:
    install_rvo2()
    os.environ["OMP_NUM_THREADS"] = "1"
    workload = json.dumps(probe("describe", agents)).encode()
    output = output_of(VENV / "bin/python", Path(__file__).with_name("rvo2.py"), stdin=workload)
    tick_ms, trace = output.split(b"\n", 1)
    return {"tick_ms": float(tick_ms), **probe("judge", agents, stdin=trace)}
