// Uses every call of the C# client against the server at args[0]. csharp_test.py restarts that server when asked.
using System.Numerics;
using System.Runtime.CompilerServices;
using Droveway;

static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
{
    if (!holds) throw new Exception($"not so: {claim}");
}

static Result ResultOf(Action call)
{
    try { call(); }
    catch (DrovewayException error) { return error.Result; }
    return Result.Ok;
}

static ulong Play(World world, ulong lastTick)
{
    while (true)
    {
        world.Spawn(new(1000 + world.Tick, 0.1f, 1), (-19 + 0.25f * world.Tick, 9));
        var frame = world.Step();
        Expect(frame.Refusals.Count == 0);
        if (frame.Tick == lastTick) return frame.StateHash;
    }
}

Host server = new(args[0]);
Settings yard = new((-20, -10), (20, 10), WorldId: "yard");
using World remote = World.Create(server, yard), local = World.Create(new(), yard);
foreach (var each in new[] { remote, local })
{
    each.AddObstacle(1, Shape.Polygon((0, -10), (1, -10), (1, 3), (0, 3)));
    each.Scatter(new(1, 0.4f, 3, "crowd"), 40, Shape.Box((-12, -5), (-2, 5)), seed: 7);
    each.Move("crowd", Shape.Circle((12, 0), 3));
    Play(each, 30);
}
Console.WriteLine("kill the server");
Console.ReadLine();
Expect(Play(remote, 60) == Play(local, 60));

using var heir = World.Attach(server, remote.Id);
Expect(ResultOf(() => remote.Step()) == Result.Superseded);
using var copy = World.Restore(new(), heir.Save());
Expect(Play(copy, 65) == Play(local, 65));
heir.Delete();
Expect(ResultOf(() => World.Attach(server, "yard")) == Result.UnknownWorld);

using var arrays = World.Create(new(), yard);
arrays.SpawnEach(new(1, 0, 0), [(0, -6), (0, 0), (0, 6), (5, 9.9f)], [0.3f, 0.3f, 0.3f, 1], [1, 2, 3, 4]);
arrays.SteerEach([2, 1], [9, -9], [0, 0]);
arrays.DriveEach([3], [6], [0], [0]);
arrays.MoveEach([4], [5], [5], flags: MoveFlags.RemoveOnArrival);
var sent = arrays.Step();
Expect(sent.Refusals.Count == 0 && sent.Positions[3].Y < 9.01f);
Expect(sent.Velocities.ToArray().Take(3).Select(velocity => MathF.Round(velocity.X)).SequenceEqual([-1, 2, 6]));
while (arrays.Tick < 60) sent = arrays.Step();
Expect(sent.Ids.Length == 3);
Expect(ResultOf(() => arrays.SteerEach([1, 2], [1], [1, 1])) == Result.Invalid);

using var world = World.Create(new() { Threads = 1 }, yard with { TickRate = 10 });
world.Spawn(new(1, 0.4f, 3, "all"), (-15, 0), (-10, 0), (-5, 0), (0, 0), (5, 0), (10, 0));
world.Hold("all");
world.Drive(2, (0, 3));
world.Steer(3, (0, -1));
world.SendJson("""{"stop": {"agents": {"ids": [4]}}}""");
world.Teleport(4, (0, 5));
world.Despawn(new ulong[] { 5 });
world.Follow(6, 1, 2);
world.Stop("nobody");
world.AddObstacle(1, Shape.Circle((15, 5), 1));
world.MoveObstacle(1, Shape.Circle((15, 6), 1));
world.RemoveObstacle(1);
var stepped = world.Step();
Expect(stepped.Ids is [1, 2, 3, 4, 6]);
Expect(stepped.Statuses is [Status.Holding, Status.Driven, Status.Moving, Status.Idle, Status.Moving]);
Expect(Math.Abs(stepped.Positions[1].Y - 0.3) < 1e-4 && Math.Abs(stepped.Velocities[2].Y + 1) < 1e-3);
Expect(stepped.Positions[3] == new Vec3(0, 5, 0));
Expect(stepped.Refusals is [{ Command: 8 } refusal] && refusal.Message.Contains("nobody"));
Expect(stepped.Events.Any(it => it is { Kind: EventKind.Ordered, Status: Status.Driven, AgentId: 2 }));
Expect(world.FindPath((-5, -8), (5, -8), 0.4f) is [{ X: -5 }, { X: 5 }]);
Expect(world.Explain(99) == "There is no agent 99.");
Expect(world.QueryJson("""{"agents_in": {"area": {"circle": {"center": {"y": 5}, "radius": 1}}}}""").Contains("\"4\""));

using World typed = World.Create(server, yard, new() { Map = new() { Obstacles = [Shape.Box((0, -10), (1, 5))] } }),
    json = World.Create(new(), yard with { Json = """{"map": {"obstacles": [{"box": {"min": {"y": -10}, "max": {"x": 1, "y": 5}}}]}}""" });
typed.Spawn(new SpawnDesc { FirstId = 1, Radius = 0.4f, MaxSpeed = 3, Positions = [(-9, 0)], Gait = Gait.Pedestrian });
typed.Spawn(new SpawnDesc { FirstId = 2, Radius = 0.4f, Positions = [(9, 0)], Faction = 1, MovesForward = true });
typed.SetRelation(new() { OtherFaction = 1, Relation = Relation.Hostile });
typed.Engage(new() { Agents = new ulong[] { 1, 8 }, Sight = 4, Range = 1 });
typed.Move(new() { Agents = 1, Goal = Shape.Point((15, 0)), Via = [Shape.Point((-9, 5)), Shape.Point((-5, 5))] });
json.SendJson("""{"spawn": {"first_id": 1, "radius": 0.4, "max_speed": 3, "positions": [{"x": -9}], "gait": 2}}""");
json.SendJson("""{"spawn": {"first_id": 2, "radius": 0.4, "positions": [{"x": 9}], "faction": 1, "moves_forward": true}}""");
json.SendJson("""{"set_relation": {"other_faction": 1, "relation": 2}}""");
json.SendJson("""{"engage": {"agents": {"ids": [1, 8]}, "sight": 4, "range": 1}}""");
json.SendJson("""
    {"move": {"agents": {"ids": [1]}, "goal": {"point": {"x": 15}},
              "via": [{"point": {"x": -9, "y": 5}}, {"point": {"x": -5, "y": 5}}]}}
    """);
var fought = typed.Step(400);
Expect(fought.Refusals.Count == 0 && fought.StateHash == json.Step(400).StateHash);
Expect(fought.UnknownIds is [8] && fought.TargetIds is [2, 2]);
Expect(fought.Events.Any(it => it is { Kind: EventKind.Waypoint, Waypoint: 1, Tick: > 10 and < 400 }));
Expect(typed.Raycast(new() { From = (-5, 0), To = (5, 0) }) is { Found: true, Normal.X: -1 });
Expect(typed.Path(new() { Asker = new() { Radius = 0.4f }, From = (-5, 0), To = (5, 0) }).Path is [{ LinkId: null }, _, ..]);
Expect(typed.NearestAgents(new() { Point = (9, 0), Count = 2, Factions = [1] }).AgentIds is [2]);
Expect(typed.ExplainFully(1) is { Cause: Cause.Engaged, Status: Status.Engaged });

var minute = TimeSpan.FromMinutes(1);
ViewDesc near = new() { Regions = [new() { Area = Shape.Circle((-15, 0), 1) }, new() { Area = Shape.Circle((0, 0), 5), AroundAgentId = 2 }] };
using var watcher = Watcher.Open(server, "yard", near);
Expect(watcher.NextFrame(minute) is { Tick: 400, Ids: [1, 2] } && watcher.NextFrame(TimeSpan.Zero) is null);
typed.SetClock(freeRunning: true);
typed.Teleport(1, (-10, -8));
Expect(typed.Flush().Refusals.Count == 0);
while (watcher.NextFrame(minute)!.LeftIds is not [1]) { }
typed.SetClock(freeRunning: false);
typed.Rewind(typed.Tick - 1);
typed.SetView(new() { Columns = [Column.Position], PositionStep = 0.5f });
Expect(typed.Step() is { Statuses: [0, 0], Positions: [_, { X: 9 }] });

Expect(Axes.Unreal.FromEngine(new(100, 200, 300)) == new Vec3(1, -2, 3) && Axes.Unreal.MetresPerUnit() == 0.01f);
Expect(Axes.Unity.FromEngine(new(1, 2, 3)) == new Vec3(1, 3, 2));
Expect(Axes.Godot.ToEngine((1, -3, 2)) == new Vector3(1, 2, 3));
Console.WriteLine("done");
