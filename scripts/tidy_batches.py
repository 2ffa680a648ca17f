"""usage: tidy_batches.py CLANG_TIDY BUILD FILE...

Runs clang-tidy on the files. Most of its time goes on headers, so the sources that a target has in one folder are
joined end to end and checked as one. They are not #included, because some checks look only at the main file.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# It also makes the check for repeated includes start afresh.
SEPARATOR = "#undef DROVEWAY_NEXT_SOURCE\n"


def group(files: list[Path], commands: dict[Path, dict[str, str]]) -> list[list[Path]]:
    """The longest first, so that no core is left waiting at the end."""
    groups: dict[object, list[Path]] = defaultdict(list)
    for file in files:
        # A header has no command. The kernels' sources are never compiled together, and share private names.
        stands_alone = file not in commands or file.is_relative_to(Path("kernels").resolve())
        groups[file if stands_alone else (file.parent, commands[file]["command"].split(" -o ")[0])].append(file)
    return sorted(groups.values(), key=lambda sources: -sum(source.stat().st_size for source in sources))


def check(clang_tidy: str, folder: Path, batch: Path, sources: list[Path]) -> bool:
    origins: list[str] = []  # by line of the batch
    if batch not in sources:
        texts = [source.read_text(encoding="utf-8") + SEPARATOR for source in sources]
        batch.write_text("".join(texts), encoding="utf-8")
        for source, text in zip(sources, texts, strict=True):
            origins += [f"{source}:{line + 1}" for line in range(text.count("\n"))]
    # Without -x, a header named .cuh would be taken for CUDA.
    command = [clang_tidy, "--quiet", "-p", str(folder), "--extra-arg-before=-xc++", str(batch)]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    report = run.stdout
    if origins:
        report = re.sub(rf"{re.escape(str(batch))}:(\d+)", lambda place: origins[int(place[1]) - 1], report)
    print(report, end="", flush=True)
    return run.returncode == 0


def main() -> None:
    clang_tidy, build, *names = sys.argv[1:]
    # clang-tidy would check a file once for each target that compiles it.
    commands = {Path(entry["file"]): entry for entry in json.loads(Path(build, "compile_commands.json").read_text())}
    folder = Path(build, "batches").resolve()
    folder.mkdir(exist_ok=True)
    batches: dict[Path, list[Path]] = {}
    for number, sources in enumerate(group([Path(name).resolve() for name in names], commands)):
        batch = sources[0] if len(sources) == 1 else folder / f"{number}.cpp"
        batches[batch] = sources
        if sources[0] in commands:
            first = commands[sources[0]]
            commands[batch] = {key: value.replace(first["file"], str(batch)) for key, value in first.items()}
    (folder / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lambda batch: check(clang_tidy, folder, batch, batches[batch]), batches))
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
