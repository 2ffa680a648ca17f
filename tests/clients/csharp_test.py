"""The C# client, built by the .NET SDK."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import BUILD, ROOT, RunningServer, gate_outcome, run

ENVIRONMENT = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "LD_LIBRARY_PATH": str(BUILD / "lib"),
}


@pytest.fixture(scope="module")
def dotnet() -> str:
    found = shutil.which("dotnet")
    if found and any(line.startswith("10.") for line in run(found, "--list-sdks").splitlines()):
        return found
    prefix = ROOT / ".tools/dotnet-10"
    program = prefix / "lib/dotnet/dotnet"
    if not program.exists():
        if not shutil.which("micromamba"):
            pytest.skip("the C# client needs the .NET 10 SDK, or micromamba to install it")
        run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", "dotnet-sdk=10")
    return str(program)


def build(dotnet: str, project: str, folder: Path) -> Path:
    # The projects need no packages, so their only source is an empty folder.
    options = ["--disable-build-servers", "-warnaserror", "-p:NuGetAudit=false", "-p:UseAppHost=false"]
    places: list[str | Path] = ["--source", folder, "--artifacts-path", BUILD / "csharp", "--output", folder / "out"]
    run(dotnet, "build", ROOT / project, *options, *places, env=ENVIRONMENT)
    return folder / "out" / f"{Path(project).stem}.dll"


def test_the_example_gives_the_same_hash_as_the_others(dotnet: str, server: RunningServer, tmp_path: Path) -> None:
    gate = build(dotnet, "clients/csharp/Gate/Gate.csproj", tmp_path)
    expected = gate_outcome(server.address) + "\n"
    assert run(dotnet, gate, env=ENVIRONMENT) == expected
    assert run(dotnet, gate, server.address, env=ENVIRONMENT) == expected


def test_a_match_outlives_a_restart_and_every_call_works(dotnet: str, server: RunningServer, tmp_path: Path) -> None:
    command = [dotnet, str(build(dotnet, "tests/clients/csharp/Match.csproj", tmp_path)), server.address]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | ENVIRONMENT) as game:
        assert game.stdin and game.stdout
        assert game.stdout.readline() == "kill the server\n"
        server.stop()
        print(file=game.stdin, flush=True)
        time.sleep(0.3)
        server.start()
        assert game.stdout.read() == "done\n"
    assert game.returncode == 0
