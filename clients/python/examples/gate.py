"""Moves a crowd through a gate. Start `droveway serve`, then run: python gate.py [HOST:PORT]"""

import sys

import droveway as dw

CROWD = 100
address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7411"

with dw.World.create(address, dw.flat_map((-30, -15), (30, 15))) as world:
    # A wall across the map, with a gate 3 m wide.
    world.add_obstacle(1, dw.box((0, -15), (1, -1.5)))
    world.add_obstacle(2, dw.box((0, 1.5), (1, 15)))
    world.scatter(1, CROWD, dw.box((-20, -8), (-5, 8)), group="crowd", radius=0.4, max_speed=3)
    world.move("crowd", dw.box((10, -10), (20, 10)), remove_on_arrival=True)

    arrived = 0
    while arrived < CROWD:
        frame = world.step()
        if frame.refusals or frame.tick > 3000:
            sys.exit("The crowd did not get through.")
        arrived += sum(event.kind == dw.EventKind.ARRIVED for event in frame.events)
        if frame.tick % 150 == 0:
            print(f"tick {frame.tick}: {(frame.positions[:, 0] < 0).sum()} are still behind the gate")

    print(f"{arrived} agents arrived by tick {frame.tick}, hash {frame.state_hash:016x}")
