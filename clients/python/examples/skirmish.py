"""A small RTS battle. Start `droveway serve`, then run: python skirmish.py [HOST:PORT]

The world finds targets and moves the units. The game only gives orders, deals damage and removes the dead.
"""

import sys

import numpy as np

import droveway as dw

RED, BLUE = 1, 2
FIRST_ID = {RED: 0, BLUE: 200}
SWORDS, BOWS, TANKS = 120, 60, 4
address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7411"

health = np.zeros(400)
damage = np.zeros(400)  # in a tick


def raise_army(world: dw.World, faction: int, x: float) -> None:
    """It marches on the other camp in formation, and breaks ranks for whoever it meets."""
    first, way = FIRST_ID[faction], -np.sign(x)
    corps = [  # name, count, radius, speed, range, health, damage, metres behind the front
        ("swords", SWORDS, 0.4, 3.0, 0.3, 100, 1.0, 0),
        ("bows", BOWS, 0.4, 3.0, 9.0, 60, 0.3, 9),
        ("tanks", TANKS, 1.2, 2.5, 12.0, 600, 1.5, 16),
    ]
    for name, count, radius, speed, reach, hit_points, strength, behind in corps:
        group, middle = f"{name} {faction}", x - way * behind
        camp = dw.box((middle - 3.5, -18), (middle + 3.5, 18))
        world.scatter(first, count, camp, group=group, radius=radius, max_speed=speed, faction=faction, seed=first)
        if name == "tanks":
            world.change(group, turn_rate=1.2, moves_forward=True, max_acceleration=4)
        world.move(group, (-middle, 0), facing=(way, 0), formation=dw.Formation(columns=20))
        world.engage(group, sight=18, range=reach, needs_line_of_sight=name != "swords")
        health[first : first + count], damage[first : first + count] = hit_points, strength
        first += count


with dw.World.create(address, dw.flat_map((-60, -30), (60, 30))) as world:
    world.add_obstacle(1, dw.circle((2, 9), 4))
    world.add_obstacle(2, dw.box((-6, -14), (-1, -7)))
    world.set_relation(RED, BLUE, hostile=True)
    raise_army(world, RED, -34)
    raise_army(world, BLUE, 34)

    frame = world.step()
    while frame.ids[0] < FIRST_ID[BLUE] <= frame.ids[-1]:
        if frame.refusals or frame.tick > 9000:
            sys.exit("The battle did not end.")
        fighting = frame.statuses == dw.Status.ENGAGED
        np.subtract.at(health, frame.target_ids[fighting], damage[frame.ids[fighting]])
        if (dead := frame.ids[health[frame.ids] <= 0]).size:
            world.despawn(dead)
        # Red has a mortar, which shells the blue unit that is nearest to its camp.
        if frame.tick % 150 == 0 and (near := world.nearest_agents((-34, 0), within=45, factions=[BLUE])):
            world.blast(frame.positions[frame.row(near[0])], radius=4, speed=9)
        frame = world.step()

    winner = "Red" if frame.ids[0] < FIRST_ID[BLUE] else "Blue"
    print(f"{winner} won at tick {frame.tick}, with {len(frame)} units left")
