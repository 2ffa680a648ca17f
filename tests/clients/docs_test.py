"""Runs every code block of the README and the guides. The blocks hold their own assertions."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from dotnet import ENVIRONMENT, build_project, find_dotnet
from support import BUILD, ROOT, RunningServer, run

README = (ROOT / "README.md").read_text()
GUIDES = re.findall(r"\]\((docs/[\w-]+\.md)\)", README[README.index("| Start |") : README.index("| Reference |")])
# These build the checkout that the tests run in. The first is the test Demo.TheScript..., and the second is all of them.
RUN_ELSEWHERE = ("./run demo", "./run test")
LIBRARY = [f"-I{ROOT}/clients/cpp/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-ldroveway"]


class Reader:
    """Does as a page says, in a folder that looks like a checkout."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.printed = ""
        for name in ("scenes", "clients", "proto", ".git"):
            (folder / name).symlink_to(ROOT / name)
        self.environment = {
            "PATH": f"{BUILD}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "XDG_STATE_HOME": str(folder / "state"),
            # pip takes the last of these to mean "off".
            "PIP_TARGET": str(folder / "site"),
            "PIP_NO_DEPS": "1",
            "PIP_NO_BUILD_ISOLATION": "0",
        }

    def sh(self, block: str) -> None:
        for line in block.replace("\\\n", "").splitlines():
            if line.startswith("droveway serve"):
                self._serve(line)
            elif not line.startswith(RUN_ELSEWHERE):
                self.printed = run("bash", "-o", "pipefail", "-c", line, cwd=self.folder, env=self.environment)

    def _serve(self, line: str) -> None:
        command = "exec env DROVEWAY_LISTEN=127.0.0.1:0 " + re.sub(r"[\d.]+:\d+", "127.0.0.1:0", line)
        environment = os.environ | self.environment
        with subprocess.Popen(
            ["bash", "-c", command], cwd=self.folder, env=environment, stdout=subprocess.PIPE
        ) as server:
            assert server.stdout
            first = server.stdout.readline()
            server.kill()
        assert first.startswith(b"listening on"), line

    def text(self, block: str) -> None:
        assert block == self.printed

    def c(self, block: str) -> None:
        self._compile(["cc", "-xc", "-std=c11"], block)

    def cpp(self, block: str) -> None:
        self._compile(["c++", "-std=c++20"], block)

    def _compile(self, compiler: list[str], block: str) -> None:
        (self.folder / "game.cpp").write_text(block)
        run(*compiler, "game.cpp", "-o", "game", *LIBRARY, cwd=self.folder)
        run(self.folder / "game")

    def cmake(self, block: str) -> None:
        run("cmake", "--install", BUILD, "--prefix", self.folder / "installed")
        start = (
            "cmake_minimum_required(VERSION 3.21)\nproject(game C)\nadd_executable(game clients/cpp/examples/gate.c)\n"
        )
        (self.folder / "CMakeLists.txt").write_text(start + block)
        run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.folder}/installed", cwd=self.folder)
        run("cmake", "--build", "out", cwd=self.folder)
        run(self.folder / "out/game")

    def csharp(self, block: str) -> None:
        project = self.folder / "Game/Game.csproj"
        project.parent.mkdir()
        example = (ROOT / "clients/csharp/Gate/Gate.csproj").read_text()
        project.write_text(example.replace("../Droveway", str(ROOT / "clients/csharp/Droveway")))
        project.with_name("Program.cs").write_text(block)
        run(find_dotnet(), build_project(project, self.folder / "built"), env=ENVIRONMENT)


@pytest.mark.parametrize("page", ["README.md", *GUIDES, "docs/api.md", "docs/scenes.md", "docs/determinism.md"])
def test_every_block_runs(page: str, server: RunningServer, tmp_path_factory: pytest.TempPathFactory) -> None:
    text = (ROOT / page).read_text().replace('"127.0.0.1:7411"', f'"{server.address}"')
    blocks = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks and 2 * len(blocks) == text.count("```")
    reader = Reader(tmp_path_factory.mktemp("reader"))
    for language, file, block in blocks:
        if file:
            (reader.folder / file).write_text(block)
            assert any(file in command for kind, _, command in blocks if kind == "sh")
        elif language != "python":
            getattr(reader, language)(block)
    run(
        sys.executable, "-c", "".join(block for language, _, block in blocks if language == "python"), cwd=reader.folder
    )


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page: Path) -> None:
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert anchor in ("", *(re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings)), (
            f"{name}#{anchor}"
        )
