"""The Python client's views, watchers, clock and questions, against the real server."""

import droveway as dw
import numpy as np
import pytest

from support import RunningServer

FIELD = dw.flat_map((0, 0), (60, 20))


def lined_up(server: RunningServer) -> dw.World:
    world = dw.World.create(server.address, FIELD)
    world.spawn(1, [(5, 10), (8, 13), (50, 10)], radius=0.4, max_speed=3)
    world.step()
    return world


def test_a_view_cuts_down_a_steps_frame(server: RunningServer) -> None:
    with lined_up(server) as world:
        world.set_view(dw.View(columns=["position"], position_step=0.25, omit_unchanged_ids=True))
        frame = [world.step() for _ in range(3)][-1]
        assert frame.message.ids_unchanged and frame.ids.tolist() == [1, 2, 3]
        assert frame.positions[:, 0].tolist() == [5, 8, 50] and frame.statuses.tolist() == [0, 0, 0]


def test_a_watcher_sees_who_comes_and_goes_and_outlives_a_restart(server: RunningServer) -> None:
    with lined_up(server) as world, world.watch(dw.View(regions=[dw.around(1, 10)])) as watcher:
        frames = iter(watcher)
        assert next(frames).ids.tolist() == [1, 2]
        assert watcher.next_frame(0.05) is None
        world.teleport(1, (45, 10))
        world.step()
        frame = next(frames)
        assert (frame.entered_ids, frame.left_ids, frame.fell_behind) == ([3], [2], False)
        server.stop()
        server.start()
        frame = next(frames)
        assert frame.ids.tolist() == [1, 3] and frame.fell_behind
    with pytest.raises(dw.DrovewayError, match="Check the id"):
        dw.Watcher(server.address, world.id)


def test_the_server_can_have_the_clock(server: RunningServer) -> None:
    with lined_up(server) as world, world.watch() as watcher:
        world.set_clock(free_running=True)
        world.move([1, 9], (6, 10))
        assert world.flush().unknown_ids == [9]
        assert any(event.kind == dw.EventKind.ARRIVED for frame in watcher for event in frame.events)
        world.set_clock(free_running=False)
        assert world.step().statuses[0] == dw.Status.ARRIVED


def test_every_question_has_its_answer(server: RunningServer) -> None:
    solid = np.zeros((10, 20), dtype=bool)
    solid[:, 10] = True
    with dw.World.create(server.address, dw.grid_map(solid, costs=2)) as world:
        assert not world.reachable((2, 5), (18, 5), radius=0.4)
        assert world.path((2, 5), (8, 5), radius=0.4).cost == pytest.approx(12, abs=0.5)
        hit = world.raycast((2, 5), (18, 5))
        assert hit.found and hit.point[0] == pytest.approx(10, abs=0.01) and hit.normal[0] == -1
        nearest = world.nearest_point((10.2, 5), radius=0.4)
        random = world.random_point((15, 5), radius=0.4, seed=3)
        assert nearest is not None and 9 < nearest[0] <= 9.6 and random is not None and random[0] > 11
        world.set_link(7, (9, 5), (12, 5))
        world.step()
        assert 7 in world.path((2, 5), (18, 5), radius=0.4).link_ids


def test_a_command_to_an_empty_list_does_nothing(server: RunningServer) -> None:
    with lined_up(server) as world, lined_up(server) as twin:
        world.despawn([])
        world.teleport([], (3, 3))
        world.change([], radius=0.3)
        world.move([], (3, 3))
        world.move([], (3, 3), via=[(4, 4)], patrol=True, formation=dw.Formation())
        world.follow([], 1)
        world.engage([], sight=3, range=1)
        world.face([], (0, 1))
        world.stop([])
        world.hold([])
        for command in (world.drive, world.steer, world.push):
            command([], (1, 0))
        frame = world.step(ticks=5)
        assert (frame.refusals, frame.state_hash) == ([], twin.step(ticks=5).state_hash)
