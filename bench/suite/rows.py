"""What is measured, and the bars that it is held to."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from programs import Figures, NotMeasured, disk_sync, fields, over_grpc, probe, rvo2, stress, untidy_input
from rounds import Bar, Rounds, result, rounded

SMALL = 10_000
LARGE = 100_000
PEERS = ("DetourCrowd", "DetourCrowd at 2 m", "RVO2")


@dataclass
class Tables:
    ratios: list[list[str]] = field(default_factory=list)
    peers: list[list[str]] = field(default_factory=list)
    runs: list[list[str]] = field(default_factory=list)


def peer_cells(rounds: Rounds, name: str) -> list[str]:
    try:
        run = rounds.runs(name)[0]
    except NotMeasured as reason:
        return [name, f"not measured: {reason}", "", "", "", "", ""]
    return [
        name,
        rounded(round(SMALL * 1e3 / rounds.median(name, "tick_ms"), -3)),
        f"{run['speed_to_goal']:.2f} m/s",
        f"{run['overlap_p99']:.1%}",
        f"{run['overlap_worst']:.1%}",
        run.get("backend", ""),
        f"`{run['state_hash']}`" if "state_hash" in run else "",
    ]


def peers(count: int, tables: Tables) -> None:
    contestants = {
        "DetourCrowd": partial(probe, "detour", SMALL),
        "DetourCrowd at 2 m": partial(probe, "detour-near", SMALL),
        "Plain ORCA": partial(probe, "plain-orca", SMALL),
        "Default tick": partial(probe, "crowd", SMALL),
        "RVO2": partial(rvo2, SMALL),
        "Plain ORCA, AVX2": partial(probe, "plain-orca", SMALL, "avx2"),
        "Default tick, AVX2": partial(probe, "crowd", SMALL, "avx2"),
    }
    bars = {
        ("Plain ORCA", "DetourCrowd"): Bar(least=18),
        ("Plain ORCA", "RVO2"): Bar(least=4),
        ("Default tick", "DetourCrowd"): Bar(least=11),
        ("Default tick", "DetourCrowd at 2 m"): Bar(),
        ("Default tick", "RVO2"): Bar(least=10),
    }
    rounds = Rounds(count, contestants)
    tables.peers += [peer_cells(rounds, name) for name in sorted(contestants, key=lambda name: name not in PEERS)]
    for suffix in ("", ", AVX2"):
        for (mode, peer), best_bar in bars.items():
            bar = Bar() if suffix and (mode, peer) == ("Default tick", "RVO2") else best_bar
            speed_up = partial(rounds.ratios, peer, mode + suffix)
            tables.ratios.append(result(f"{mode}{suffix}: speed against {peer}", speed_up, bar=bar))


def stress_rounds(
    count: int, tables: Tables, *runs: tuple[str, int, int], seconds: int = 2
) -> tuple[Rounds, list[str]]:
    """Each run is a workload, its agents and its threads. Also returns their names, in that order."""
    names = [
        f"`{workload}`, {agents:,} agents, {threads} thread{'s' * (threads > 1)}" for workload, agents, threads in runs
    ]
    rounds = Rounds(count, {name: partial(stress, *run, seconds) for name, run in zip(names, runs, strict=True)})
    for name in names:
        try:
            first = rounds.runs(name)[0]
        except NotMeasured:
            continue
        tick_ms = rounded(rounds.median(name, "tick_ms"))
        tables.runs.append(
            [name, str(first["timed_ticks"]), tick_ms, f"{first['under_way']:,}", f"`{first['state_hash']}`"]
        )
    return rounds, names


def scale(count: int, tables: Tables) -> None:
    rounds, (huge, small) = stress_rounds(
        count, tables, ("two-streams", 1_000_000, 1), ("two-streams", SMALL, 1), seconds=1
    )
    growth = partial(rounds.ratios, huge, small, "ms_per_agent")
    tables.ratios.append(result("Cost per agent, 1,000,000 against 10,000", growth, bar=Bar(most=1.3)))


def host(count: int, tables: Tables) -> None:
    bars = {"two-streams": 0.3, "siege": 0.3, "horde": 1.5, "battle": 1.5, "city": 1.5, "churn": 5}
    rounds, names = stress_rounds(count, tables, *[(workload, 1_000_000, 1) for workload in bars])

    def share(name: str, figure: str) -> list[float]:
        runs = zip(rounds.runs(name), rounds.values(names[0], "tick_ms"), strict=True)
        return [100 * run["host"][figure] / tick_ms for run, tick_ms in runs]

    for (workload, most), name in zip(bars.items(), names, strict=True):
        what = f"`{workload}`: the host's time at 1,000,000 agents"
        spike_bar = Bar() if workload == "churn" else Bar(most=3)
        tables.ratios += [
            result(f"{what}, mean", partial(share, name, "mean_ms"), "%", Bar(most=most)),
            result(f"{what}, p99", partial(share, name, "p99_ms"), "%", spike_bar),
        ]


def threads(count: int, tables: Tables) -> None:
    def speed_up() -> list[float]:
        if len(os.sched_getaffinity(0)) < 2:
            raise NotMeasured("there is only one core")
        rounds, (one, two) = stress_rounds(count, tables, ("two-streams", LARGE, 1), ("two-streams", LARGE, 2))
        return rounds.ratios(one, two)

    tables.ratios.append(result("Speed of two threads against one, 100,000 agents", speed_up, bar=Bar(least=1.7)))


def memory(count: int, tables: Tables) -> None:
    heap = partial(Rounds(count, {"memory": partial(probe, "memory", LARGE)}).values, "memory")
    tables.ratios += [
        result("Heap for each added agent, up to 100,000", partial(heap, "marginal_bytes"), " B", Bar(most=256)),
        result("The whole world's heap over its 100,000 agents", partial(heap, "whole_bytes"), " B"),
        result("The same, in resident memory", partial(heap, "resident_bytes"), " B"),
    ]


def asleep(count: int, tables: Tables) -> None:
    rounds, (resting, moving) = stress_rounds(count, tables, ("asleep", LARGE, 1), ("two-streams", LARGE, 1))
    cost = partial(rounds.ratios, resting, moving)
    tables.ratios.append(result("Cost of 90% asleep against all moving, 100,000 agents", cost, bar=Bar(most=0.25)))


def fighting(count: int, tables: Tables) -> None:
    for workload, agents, most, seconds in (
        ("battle", LARGE, 2, 4),
        ("battle", 1_000_000, 2, 1),
        ("horde", 15_000, 2.5, 20),
    ):
        rounds, (fight, march) = stress_rounds(
            count, tables, (workload, agents, 1), ("two-streams", agents, 1), seconds=seconds
        )
        what = f"`{workload}`: cost per agent against two streams, {agents:,} agents"
        tables.ratios.append(result(what, partial(rounds.ratios, fight, march, "ms_per_agent"), bar=Bar(most=most)))

    def spikes() -> list[float]:
        return [run["tick"]["p99_ms"] / run["tick_ms"] for run in rounds.runs(fight)]

    tables.ratios.append(result("The same: its p99 tick against its mean", spikes, bar=Bar(most=2)))


def pedestrians(count: int, tables: Tables) -> None:
    rounds, (people, units) = stress_rounds(count, tables, ("plaza", LARGE, 1), ("plaza-units", LARGE, 1))
    cost = partial(rounds.ratios, people, units)
    tables.ratios.append(result("`plaza`: cost against the same with units, 100,000 agents", cost, bar=Bar(most=1.25)))


def field_solver(count: int, tables: Tables) -> None:
    rounds = Rounds(count, {"fields": fields})

    def lowest() -> list[float]:
        return [
            min(case["fast_marching_ms"] / case["ours_ms"] for case in run.values()) for run in rounds.runs("fields")
        ]

    what = "Speed of a 1024 × 1024 field against heap fast marching, worst case"
    tables.ratios.append(result(what, lowest, bar=Bar(least=2)))


def grpc(count: int, tables: Tables) -> None:
    rounds = Rounds(count, {"grpc": partial(over_grpc, LARGE)})

    def percent() -> list[float]:
        return [100 * run["overhead_ms"] / run["in_process_ms"] for run in rounds.runs("grpc")]

    tables.ratios += [
        result("What gRPC adds to a step, 100,000 agents", percent, "%", Bar(most=15)),
        result("The same, in time", partial(rounds.values, "grpc", "overhead_ms"), " ms"),
    ]


def durability(count: int, tables: Tables) -> None:
    kept = partial(over_grpc, SMALL, in_memory=False)
    rounds = Rounds(count, {"kept": kept, "in-memory": partial(over_grpc, SMALL), "sync": disk_sync})

    def percent() -> list[float]:
        # Each against its own twin, so that the machine's drift between two runs drops out.
        def cost(run: Figures) -> float:
            return float(1 + run["overhead_ms"] / run["in_process_ms"])

        pairs = zip(rounds.runs("kept"), rounds.runs("in-memory"), strict=True)
        return [100 * (cost(with_folder) / cost(without) - 1) for with_folder, without in pairs]

    tables.ratios += [
        result("What the state folder adds to a step, 10,000 agents", percent, "%", Bar(most=15)),
        result("One sync of the disk, by itself", partial(rounds.values, "sync", "ms"), " ms"),
    ]


def hard_cases(count: int, tables: Tables) -> None:
    workloads = ["two-streams", "giants", "sparse", "pile"]
    rounds, names = stress_rounds(
        count, tables, *[(name, size, 1) for size in (SMALL, 4 * SMALL) for name in workloads]
    )
    small, large = names[: len(workloads)], names[len(workloads) :]
    for workload, before, after in zip(workloads[1:], small[1:], large[1:], strict=True):
        cost = partial(rounds.ratios, before, small[0])
        growth = partial(rounds.ratios, after, before, "ms_per_agent")
        tables.ratios += [
            result(f"`{workload}`: cost against two streams, 10,000 agents", cost),
            result(f"`{workload}`: cost per agent, 40,000 against 10,000", growth),
        ]


def untidy(count: int, tables: Tables) -> None:
    rounds = Rounds(count, {"untidy": untidy_input})
    for figure, what, unit, most in (
        ("mixed_radii", "500 radii in 4 factions: the first 2 s, against one radius", "×", 3),
        ("single_orders", "5,000 moves to one box: the first second, against one move", "×", 2),
        ("explain", "`Explain` for 64 agents with no route at 4096², in plain ticks", "×", 5),
        ("refused_giants", "A refused spawn of giants, in plain ticks", "×", 30),
        ("refused_scatter_ms", "A refused scatter inside an obstacle", " ms", 50),
        ("after_a_fast_body", "A tick after a fast body has gone, against one without", "×", 1.25),
        ("shut_door", "The worst tick after a door shuts at 4096², in plain ticks", "×", 8),
        ("mass_hold", "The worst tick after 10,000 agents hold, in plain ticks", "×", 8),
        ("crate_by_area", "A crate on 16 times the area", "×", 1.5),
        ("groups_wait_seconds", "200 groups of 300 at 4096²: the longest wait", " s", 1),
        ("groups_worst_tick", "The same: the worst tick against the median", "×", 3),
        ("named_ticks_to_start", "100,000 agents sent to a goal each: ticks until all move", "", 3),
        ("named_worst_tick", "The same: the worst tick against the median", "×", 3),
    ):
        tables.ratios.append(result(what, partial(rounds.values, "untidy", figure), unit, Bar(most=most)))


# Each with its usual number of rounds.
ROWS: dict[str, tuple[Callable[[int, Tables], None], int]] = {
    "peers": (peers, 5),
    "scale": (scale, 3),
    "host": (host, 1),
    "threads": (threads, 5),
    "memory": (memory, 1),
    "asleep": (asleep, 3),
    "fighting": (fighting, 3),
    "pedestrians": (pedestrians, 3),
    "fields": (field_solver, 3),
    "grpc": (grpc, 3),
    "durability": (durability, 5),
    "hard-cases": (hard_cases, 3),
    "untidy": (untidy, 3),
}
