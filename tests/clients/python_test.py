"""The Python client, as installed from its wheel, against the real server."""

import json
import resource
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import droveway as dw
import grpc
import numpy as np
import pytest
from droveway import connection, snapshots
from droveway.v1 import commands_pb2, frame_pb2, map_pb2

from support import PROGRAM, ROOT, RunningServer, gate_outcome, run

YARD = dw.flat_map((-20, -10), (20, 10))


def set_off(server: RunningServer) -> dw.World:
    world = dw.World.create(server.address, YARD)
    world.add_obstacle(1, dw.box((0, -10), (1, 3)))
    world.scatter(1, 40, dw.box((-12, -5), (-2, 5)), group="crowd", radius=0.4, max_speed=3, seed=7)
    world.move("crowd", (12, 0))
    return world


def play(world: dw.World, last_tick: int) -> int:
    """Every tick has a command that would change the hash if it were lost or applied twice."""
    while True:
        world.spawn(1000 + world.tick, [(-19 + world.tick / 4, 9)], radius=0.1, max_speed=1)
        frame = world.step()
        assert not frame.refusals
        if frame.tick >= last_tick:
            return frame.state_hash


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_match_outlives_a_restart_with_the_same_hash(server: RunningServer, how: signal.Signals) -> None:
    undisturbed = play(set_off(server), 60)
    world = set_off(server)
    play(world, 30)
    server.stop(how)
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(play, world, 60)
        assert not wait([rest], timeout=0.2).done
        server.start()
        assert rest.result() == undisturbed


def test_a_step_whose_reply_was_lost_is_made_once(server: RunningServer, monkeypatch: pytest.MonkeyPatch) -> None:
    world = dw.World.create(server.address, YARD)
    call = connection.Connection.call

    def lose_reply(*arguments: Any) -> None:
        call(*arguments)
        raise dw.Unreachable("lost")

    world.spawn(1, [(0, 0)], radius=0.4, max_speed=1)
    with monkeypatch.context() as patch, pytest.raises(dw.Unreachable):
        patch.setattr(connection.Connection, "call", lose_reply)
        world.step()
    server.stop()
    server.start()
    world.spawn(2, [(5, 0)], radius=0.4, max_speed=1)
    first, second = world.step(), world.step()
    assert (first.tick, first.ids.tolist(), first.refusals) == (1, [1], [])
    assert (second.tick, second.ids.tolist()) == (2, [1, 2])


def test_no_server_says_how_to_start_one(server: RunningServer) -> None:
    server.stop()
    with pytest.raises(dw.Unreachable, match=f"droveway serve --listen {server.address}"):
        dw.World.create(dw.Server(server.address, patience_seconds=0.2), YARD)


def test_worlds_are_listed_and_deleted_after_a_restart(server: RunningServer) -> None:
    for name in ("first", "second"):
        dw.World.create(server.address, YARD, world_id=name)
    server.stop()
    server.start()
    dw.delete_world(server.address, "first")
    assert [world.world_id for world in dw.list_worlds(server.address)] == ["second"]


def test_loopback_takes_no_proxy_and_one_that_is_taken_is_named(
    server: RunningServer, monkeypatch: pytest.MonkeyPatch
) -> None:
    with RunningServer() as not_a_proxy:
        monkeypatch.setenv("grpc_proxy", f"http://{not_a_proxy.address}")
        monkeypatch.setenv("no_grpc_proxy", "")
        assert dw.World.create(server.address, YARD).step().tick == 1
        with pytest.raises(dw.Unreachable, match="grpc_proxy is set"):
            dw.World.create(dw.Server("game.test:7411", patience_seconds=0.2), YARD)


def test_too_many_open_files_are_named(server: RunningServer) -> None:
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, usual[1]))
    try:
        with pytest.raises(dw.Unreachable, match="too many open files"):
            dw.World.create(server.address, YARD, world_id="w")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)


def test_attaching_locks_out_the_last_writer(server: RunningServer) -> None:
    first = set_off(server)
    play(first, 5)
    with dw.World.attach(server.address, first.id) as second:
        with pytest.raises(dw.Superseded):
            first.step()
        assert play(second, 10) == play(set_off(server), 10)
    with pytest.raises(dw.DrovewayError, match="--in-memory") as failure:
        dw.World.attach(server.address, first.id)
    assert failure.value.reason == "REASON_UNKNOWN_WORLD"


def test_snapshots_in_chunks_and_rewinds_repeat_a_match(server: RunningServer, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(snapshots, "_CHUNK_BYTES", 1024)
    world = set_off(server)
    play(world, 5)
    snapshot = world.save()
    assert len(snapshot) > 1024
    end = play(world, 10)
    assert play(dw.World.restore(server.address, snapshot), 10) == end
    world.rewind(7)
    assert play(world, 10) == end


def test_a_frame_past_grpcs_usual_limit_comes_whole() -> None:
    count = 170_000
    with RunningServer() as server, dw.World.create(server.address, dw.flat_map((0, 0), (900, 900), cell_size=4)) as w:
        places = np.stack([np.arange(count) % 420, np.arange(count) // 420], axis=1) * 2 + 5
        w.spawn(1, places, radius=0.3, max_speed=1)
        frame = w.step()
    assert frame.message.ByteSize() > 4 << 20
    assert np.array_equal(frame.positions[:, :2], places)
    assert frame.row(count) == count - 1


def test_every_kind_of_command_has_a_method_that_the_server_accepts(server: RunningServer) -> None:
    world = dw.World.create(server.address, YARD, tick_rate=10)
    world.spawn(1, [(x, 0) for x in range(-15, 20, 5)], group="all", radius=0.4, max_speed=3, priority=2)
    world.hold("all")
    world.drive(2, (0, 3))
    world.change([3], max_speed=0.5)
    world.steer(np.array([3]), (0, -1))
    world.stop(4)
    world.teleport(4, (0, 5))
    world.despawn(5)
    world.follow(6, 1, range=2)
    world.move(7, dw.circle((15, -8), 1), planner="a_star", urgent=True)
    world.add_obstacle(1, dw.polygon([(5, 7), (6, 7), (6, 8)]))
    world.move_obstacle(1, velocity=(1, 0))
    world.remove_obstacle(1)
    world.set_area(1, dw.box((-9, 9), (-7, 7)), cost=2, kind=1)
    world.set_profile(1, 1, barred=True)
    world.remove_area(1)
    world.set_link(1, (-5, 8), (5, 8))
    world.switch_link(1, False)
    world.remove_link(1)
    world.set_relation(1, 2, hostile=True)
    world.engage(1, sight=3, range=1)
    world.face(1, (0, 1))
    world.push(1, (5, 0))
    world.blast((19, 9), radius=1, speed=1)
    for each in (world.move_each, world.drive_each, world.steer_each):
        each([], [])
    kinds = {command.WhichOneof("kind") for command in world._queued}
    assert kinds == set(commands_pb2.Command.DESCRIPTOR.fields_by_name)

    frame = world.step()
    assert not frame.refusals
    assert frame.ids.tolist() == [1, 2, 3, 4, 6, 7]
    names = [dw.Status(status).name for status in frame.statuses]
    assert names == ["HOLDING", "DRIVEN", "MOVING", "IDLE", "MOVING", "MOVING"]
    assert frame.positions[frame.row(2)].tolist() == pytest.approx([-10, 0.3, 0])
    assert frame.velocities[frame.row(3)].tolist() == pytest.approx([0, -0.5, 0], abs=1e-3)
    with pytest.raises(KeyError):
        frame.row(5)


def test_the_enums_have_every_value_of_the_protos() -> None:
    assert {f"STATUS_{each.name}": each for each in dw.Status} == dict(frame_pb2.Status.items())
    assert {f"EVENT_KIND_{each.name}": each for each in dw.EventKind} == dict(frame_pb2.EventKind.items())
    assert {each.value for each in dw.Axes} == set(map_pb2.Axes.values()) - {0}
    assert dw.EventKind(1000) is dw.EventKind.UNSPECIFIED


def test_a_goal_off_the_map_is_listed_and_logged(server: RunningServer, caplog: pytest.LogCaptureFixture) -> None:
    world = set_off(server)
    world.move("crowd", (500, 0))
    (refusal,) = world.step().refusals
    assert (refusal.code, refusal.command.move.goal.point.x) == ("REFUSAL_NO_ROOM", 500)
    assert "off the map" in caplog.text


def test_an_unknown_id_is_listed_and_the_rest_obey(server: RunningServer) -> None:
    world = set_off(server)
    known = int(world.step().ids[0])
    world.hold([known, 9999])
    frame = world.step()
    assert (frame.unknown_ids, frame.refusals, frame.statuses[0]) == ([9999], [], dw.Status.HOLDING)


@pytest.mark.parametrize("axes", dw.Axes)
def test_axes_convert_as_the_server_does_a_mesh(server: RunningServer, axes: dw.Axes) -> None:
    # A floor that is off centre along every axis, so that any wrong sign or swap misses it.
    up = 2 if axes in (dw.Axes.Z_UP, dw.Axes.UNREAL) else 1
    unit = 100 if axes is dw.Axes.UNREAL else 1
    corners = np.insert(np.array([(10, 30), (16, 30), (16, 36), (10, 36)]), up, 3, axis=1) * unit
    middle = corners.mean(axis=0)
    world = dw.World.create(server.address, dw.mesh_map(corners, [(0, 1, 2), (0, 2, 3)], axes))
    world.spawn(1, [axes.from_engine(middle)], radius=0.4, max_speed=1)
    assert np.allclose(axes.to_engine(world.step().positions), [middle], atol=0.1 * unit)


def test_paths_and_explanations_follow_a_grids_walls(server: RunningServer) -> None:
    solid = np.zeros((9, 21), dtype=bool)
    solid[:7, 10] = True
    world = dw.World.create(server.address, dw.grid_map(solid))
    path = world.find_path((2, 2), (18, 2), radius=0.3)
    assert path is not None and path[:, 1].max() > 7
    assert world.find_path((2, 2), (18, 2), radius=1.5) is None
    world.spawn(1, [(3, 3)], radius=1.5, max_speed=1)
    world.move(1, (17, 3))
    assert dw.EventKind.UNREACHABLE in [event.kind for event in world.step(5).events]
    assert world.explain(1).gap.width == pytest.approx(2, abs=0.1)


def test_an_imported_level_loads(server: RunningServer, tmp_path: Path) -> None:
    level = ROOT / "scenes/bridge.obj"
    run(PROGRAM, "import", level, "--out", tmp_path / "bridge.json")
    ground = dw.load_map(tmp_path / "bridge.json")
    assert ground.floors.count == 2
    assert dw.World.create(server.address, ground).step().tick == 1
    with pytest.raises(ValueError, match="droveway import"):
        dw.load_map(level)


def test_a_token_is_shown_over_tls(tmp_path: Path) -> None:
    cert, key, tokens = tmp_path / "cert.pem", tmp_path / "key.pem", tmp_path / "tokens.json"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    run(*request.split(), "-keyout", key, "-out", cert)
    tokens.write_text(json.dumps([{"token": "0123456789abcdef", "role": "admin", "worlds": ["*"]}]))
    tls = grpc.ssl_channel_credentials(cert.read_bytes())
    with RunningServer("--tls-cert", cert, "--tls-key", key, "--tokens", tokens) as server:
        with pytest.raises(dw.DrovewayError, match="--tokens"):
            dw.World.create(dw.Server(server.address, credentials=tls), YARD)
        world = dw.World.create(dw.Server(server.address, "0123456789abcdef\n", tls), YARD, world_id="höf 1")
        assert world.step().tick == 1


def test_the_example_runs_when_installed_from_a_git_url(server: RunningServer, tmp_path: Path) -> None:
    repository, site = tmp_path / "repository", tmp_path / "site"
    shutil.copytree(ROOT / "proto", repository / "proto")
    shutil.copytree(ROOT / "clients/python", repository / "clients/python", ignore=shutil.ignore_patterns("v1"))
    for command in ("init", "add .", "-c user.name=test -c user.email=test@localhost commit -m client"):
        run("git", *command.split(), cwd=repository)
    url = f"git+file://{repository}#subdirectory=clients/python"
    run(sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps", "--target", site, url)
    printed = run(
        sys.executable, ROOT / "clients/python/examples/gate.py", server.address, env={"PYTHONPATH": str(site)}
    )
    assert printed.splitlines()[-1] == gate_outcome(server.address)
    assert (site / "droveway/py.typed").exists()


def test_arrays_give_each_agent_its_own_size_speed_and_order(server: RunningServer) -> None:
    world = dw.World.create(server.address, YARD)
    world.spawn(1, np.array([(0, -6), (0, 0), (0, 6), (5, 9.9)]), radius=[0.3, 0.3, 0.3, 1], max_speed=np.arange(1, 5))
    world.steer_each(np.array([2, 1]), np.array([(9, 0), (-9, 0)]))
    world.drive_each([3], [(6, 0, 0)])
    world.move_each([4], [(5, 5)], remove_on_arrival=True)
    frame = world.step()
    assert not frame.refusals
    assert frame.velocities[:3, 0] == pytest.approx([-1, 2, 6], abs=0.01)
    assert frame.positions[3, 1] < 9.01  # its radius does not fit where it was put
    assert world.step(ticks=60).ids.tolist() == [1, 2, 3]

    world.steer_each([1, 2], [(1, 0)])
    assert "steer_each.vx has 1 entries" in world.step().refusals[0].message
    with pytest.raises(ValueError, match="shape"):
        world.move_each([1, 2], [3, 4])


@pytest.mark.parametrize(("name", "ending"), [("skirmish", "units left"), ("horde", "is down")])
def test_a_game_example_is_short_and_plays_to_its_end(server: RunningServer, name: str, ending: str) -> None:
    example = ROOT / f"clients/python/examples/{name}.py"
    assert len(example.read_text().splitlines()) < 80
    assert run(sys.executable, example, server.address).strip().endswith(ending)


def test_a_stored_map_opens_with_a_byte_order_mark(tmp_path: Path) -> None:
    (tmp_path / "a.json").write_text('{"version": 1, "map": {"cell_size": 2}}', encoding="utf-8-sig")
    assert dw.load_map(tmp_path / "a.json").cell_size == 2
