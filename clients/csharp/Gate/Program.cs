// Moves a crowd through a gate: on the server at HOST:PORT if one is given, or else in this process.
using Droveway;

const int Crowd = 100;
using var world = World.Create(new Host(args.FirstOrDefault()), new Settings(Min: (-30, -15), Max: (30, 15)));

// A wall across the map, with a gate 3 m wide.
world.AddObstacle(1, Shape.Box((0, -15), (1, -1.5f)));
world.AddObstacle(2, Shape.Box((0, 1.5f), (1, 15)));
world.Scatter(new Spawn(FirstId: 1, Radius: 0.4f, MaxSpeed: 3, Group: "crowd"), Crowd, Shape.Box((-20, -8), (-5, 8)));
world.Move("crowd", Shape.Box((10, -10), (20, 10)), MoveFlags.RemoveOnArrival);

Frame frame;
int arrived = 0;
do
{
    frame = world.Step();
    foreach (var refusal in frame.Refusals) Console.Error.WriteLine(refusal.Message);
    arrived += frame.Events.Count(it => it.Kind == EventKind.Arrived);
} while (arrived < Crowd && frame.Tick < 3000);

Console.WriteLine($"{arrived} agents arrived by tick {frame.Tick}, hash {frame.StateHash:x16}");
world.Delete();
return arrived == Crowd ? 0 : 1;
