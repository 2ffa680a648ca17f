"""Generates droveway.v1 from the protos whenever a wheel is built."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def generate(project: Path) -> list[str]:
    """Writes src/droveway/v1, and returns what that code requires."""
    # A source archive carries its own copy.
    protos = project / "proto" if (project / "proto").is_dir() else project.parents[1] / "proto"
    source = project / "src"
    package = source / "droveway/v1"
    shutil.rmtree(package, ignore_errors=True)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{protos}"]
    files = sorted(protos.glob("droveway/v1/*.proto"))
    subprocess.run([*protoc, f"--python_out={source}", f"--pyi_out={source}", *map(str, files)], check=True)
    subprocess.run([*protoc, f"--grpc_python_out={source}", str(protos / "droveway/v1/service.proto")], check=True)
    (package / "__init__.py").touch()
    protobuf = re.findall(r"Protobuf Python Version: (\S+)", (package / "service_pb2.py").read_text())[0]
    return [f"protobuf>={protobuf}", f"grpcio>={version('grpcio-tools')}"]


class GenerateMessages(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["dependencies"] += generate(Path(self.root))


if __name__ == "__main__":
    generate(Path(__file__).resolve().parent)
