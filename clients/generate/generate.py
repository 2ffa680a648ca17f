"""Writes the typed calls of the C, C++ and C# clients. After a change to the protos, run:

"$(scripts/python_env.sh)" clients/generate/generate.py
"""

from pathlib import Path

import c_api
import cpp_api
import csharp_api
from model import read_api

ROOT = Path(__file__).resolve().parents[2]


def generated_files(protos: Path = ROOT / "proto") -> dict[Path, str]:
    api = read_api(protos)
    files = {
        "cpp/include/droveway/descs.h": c_api.header(api),
        "cpp/include/droveway/calls.h": cpp_api.header(api),
        "cpp/src/calls.cpp": c_api.source(api),
        "csharp/Droveway/Calls.cs": csharp_api.source(api),
    }
    return {ROOT / "clients" / name: "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for file, text in generated_files().items():
        file.write_text(text)
