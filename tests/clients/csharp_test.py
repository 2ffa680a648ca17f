"""The C# client, built by the .NET SDK."""

import os
import subprocess
import time
from pathlib import Path

from dotnet import ENVIRONMENT, build_project, find_dotnet
from support import ROOT, RunningServer, gate_outcome, run


def test_the_example_gives_the_same_hash_as_the_others(server: RunningServer, tmp_path: Path) -> None:
    gate = build_project(ROOT / "clients/csharp/Gate/Gate.csproj", tmp_path)
    expected = gate_outcome(server.address) + "\n"
    assert run(find_dotnet(), gate, env=ENVIRONMENT) == expected
    assert run(find_dotnet(), gate, server.address, env=ENVIRONMENT) == expected


def test_a_match_outlives_a_restart_and_every_call_works(server: RunningServer, tmp_path: Path) -> None:
    command = [find_dotnet(), str(build_project(ROOT / "tests/clients/csharp/Match.csproj", tmp_path)), server.address]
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
