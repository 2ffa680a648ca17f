"""The packages, unpacked away from the checkout, and a separate CMake project built against them."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from support import BUILD, RunningServer, gate_outcome, run


def pack(generator: str, folder: Path) -> None:
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("tarball")
    pack("TGZ", folder)
    moved = tmp_path_factory.mktemp("some other place")
    run("tar", "--extract", "--strip-components=1", "--file", *folder.glob("*.tar.gz"), cwd=moved)
    shutil.rmtree(folder)
    return moved


def test_a_separate_project_gives_the_same_hash_in_process_and_on_a_server(prefix: Path, tmp_path: Path) -> None:
    strict = "-Wall -Wextra -Wno-missing-field-initializers -Wpedantic -Werror"
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={strict}", f"-DCMAKE_CXX_FLAGS={strict}"]
    run("cmake", "-G", "Ninja", "-S", prefix / "share/droveway/examples/cpp", "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path)
    with RunningServer(program=prefix / "bin/droveway") as server:
        expected = gate_outcome(server.address) + "\n"
        for example in ("gate", "gate_c"):
            assert run(tmp_path / example) == expected
            assert run(tmp_path / example, server.address) == expected
        assert " won at tick " in run(
            sys.executable, prefix / "share/droveway/examples/python/skirmish.py", server.address
        )


def test_the_library_exports_its_header_and_nothing_else(prefix: Path) -> None:
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", prefix / "lib/libdroveway.so.1")
    headers = "".join((prefix / "include/droveway" / name).read_text() for name in ("droveway.h", "descs.h"))
    declared = re.findall(r"\b(dw_\w+)\(", headers)
    assert set(exported.split()) == {f"{name}@@DROVEWAY_1" for name in declared} | {"DROVEWAY_1"}
    assert not any(
        "grpc" in header.read_text() or ".pb.h" in header.read_text() for header in prefix.glob("include/*/*")
    )


def test_a_world_in_process_loads_no_grpc_and_one_on_a_server_names_what_it_lacks(prefix: Path, tmp_path: Path) -> None:
    shutil.copy(prefix / "lib/libdroveway.so.1", tmp_path)
    source, program = prefix / "share/droveway/examples/cpp/gate.c", tmp_path / "gate"
    run("cc", source, f"-I{prefix}/include", tmp_path / "libdroveway.so.1", "-Wl,-rpath,$ORIGIN", "-o", program)
    assert not re.search("grpc|absl|libssl", run("ldd", program))
    assert run(program).startswith("100 agents arrived")
    with RunningServer() as server, pytest.raises(AssertionError, match="needs libdroveway-grpc.so.1"):
        run(program, server.address)


def test_the_program_names_its_build_checks_the_machine_and_runs_a_scene(prefix: Path) -> None:
    program = prefix / "bin/droveway"
    assert re.search(r"\(commit ([0-9a-f]{12}|unknown).*; back ends: cpu", run(program, "--version"))
    report = run(program, "doctor")
    assert re.search(r"^portable +cpu .* passes", report, re.MULTILINE)
    assert re.search(r"^GPU +(not available: |cuda .* passes)", report, re.MULTILINE)
    has_avx2 = " avx2 " in Path("/proc/cpuinfo").read_text()
    assert bool(re.search(r"^AVX2 +cpu \(avx2.* passes", report, re.MULTILINE)) == has_avx2
    assert "hash" in run(program, "simulate", prefix / "share/droveway/scenes/keep.json", "--seconds", "1")


def test_the_deb_has_a_unit_and_names_its_dependencies(tmp_path: Path) -> None:
    pack("DEB", tmp_path)
    (deb,) = tmp_path.glob("*.deb")
    assert "libgrpc++" in run("dpkg-deb", "--field", deb, "Depends")
    root = tmp_path / "root"
    run("dpkg-deb", "--extract", deb, root)
    (program,) = re.findall(r"ExecStart=/(\S+) serve", (root / "usr/lib/systemd/system/droveway.service").read_text())
    assert run(root / program, "--version").startswith("droveway ")
    assert (root / "usr/share/droveway/proto/droveway/v1/service.proto").exists()
