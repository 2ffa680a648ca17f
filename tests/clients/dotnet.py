"""The .NET SDK."""

import shutil
from functools import cache
from pathlib import Path

import pytest

from support import BUILD, ROOT, run

ENVIRONMENT = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "LD_LIBRARY_PATH": str(BUILD / "lib"),
}


@cache
def find_dotnet() -> str:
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


def build_project(project: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    # The projects need no packages, so their only source is an empty folder.
    options = ["--disable-build-servers", "-warnaserror", "-p:NuGetAudit=false", "-p:UseAppHost=false"]
    places: list[str | Path] = ["--source", folder, "--artifacts-path", BUILD / "csharp", "--output", folder / "out"]
    run(find_dotnet(), "build", project, *options, *places, env=ENVIRONMENT)
    return folder / "out" / f"{project.stem}.dll"
