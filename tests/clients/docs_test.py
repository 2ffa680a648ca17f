"""Runs the manual's client examples, which hold their own assertions."""

import re
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT, RunningServer, run


def code_of(page: str, language: str, server: RunningServer) -> list[str]:
    text = (ROOT / "docs" / page).read_text().replace("127.0.0.1:7411", server.address)
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


@pytest.mark.parametrize("page", ["first-game.md", "orders.md", "pedestrians.md", "clients.md"])
def test_a_pages_python_runs_as_one_program(page: str, server: RunningServer) -> None:
    run(sys.executable, "-c", "".join(code_of(page, "python", server)))


@pytest.mark.parametrize("page", ["clients.md", "moving-over.md"])
def test_each_cpp_block_is_a_program(page: str, server: RunningServer, tmp_path: Path) -> None:
    source, program = tmp_path / "example.cpp", tmp_path / "example"
    library = [f"-I{ROOT}/clients/cpp/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-ldroveway"]
    for block in code_of(page, "cpp", server):
        source.write_text(block)
        run("c++", "-std=c++20", source, "-o", program, *library)
        run(program)
