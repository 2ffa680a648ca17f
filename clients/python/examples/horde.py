"""A horde hunts three players. Start `droveway serve`, then run: python horde.py [HOST:PORT]

One player is barricaded in a house. The horde finds the way in by itself, and the game only counts the damage.
"""

import math
import sys

import droveway as dw

PLAYERS, HORDE = 1, 2
HIDER, RUNNERS = 0, (1, 2)
DOOR = 9
address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7411"

with dw.World.create(address, dw.flat_map((-50, -35), (50, 35))) as world:
    walls = [(-8, -8, 8, -7), (-8, 7, 8, 8), (7, -8, 8, 8), (-8, -8, -7, -1.5), (-8, 1.5, -7, 8)]
    for number, (x0, y0, x1, y1) in enumerate(walls):
        world.add_obstacle(number, dw.box((x0, y0), (x1, y1)))
    world.add_obstacle(DOOR, dw.box((-8, -1.5), (-7, 1.5)), break_cost=5)  # worth a detour of 5 m
    door_strength, clawing = 900, set[int]()

    world.set_relation(PLAYERS, HORDE, hostile=True)
    world.spawn(HIDER, [(4, 4), (38, 14), (38, -22)], radius=0.5, max_speed=5, faction=PLAYERS)
    world.hold(HIDER)
    world.scatter(10, 1500, dw.box((-49, -34), (-22, 34)), group="horde", radius=0.35, max_speed=2.2, faction=HORDE)
    world.engage("horde", sight=1000, range=0.2)

    health = dict.fromkeys((HIDER, *RUNNERS), 300)
    while health:
        # Input from the players who can run. Each goes round in a circle, until the horde pins it down.
        angle = world.tick / 75
        for player in health.keys() & RUNNERS:
            world.drive(player, (-3 * math.sin(angle), 3 * math.cos(angle)))
        frame = world.step()
        if frame.refusals or frame.tick > 9000:
            sys.exit("The horde did not get everyone.")

        clawing |= {event.agent_id for event in frame.events if event.kind == dw.EventKind.AT_OBSTACLE}
        if door_strength > 0 and (door_strength := door_strength - min(len(clawing), 4)) <= 0:
            world.remove_obstacle(DOOR)
            print(f"tick {frame.tick}: the door gives way")

        for player in frame.target_ids[frame.statuses == dw.Status.ENGAGED].tolist():
            health[player] -= 1
        for player in [player for player, left in health.items() if left <= 0]:
            world.despawn(player)
            del health[player]
            print(f"tick {frame.tick}: player {player} is down")
