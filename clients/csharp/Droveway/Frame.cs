using System.Runtime.InteropServices;

namespace Droveway;

public enum Status { Idle = 1, Moving, Arrived, Partial, Unreachable, Holding, Driven, Pending, Stuck, Engaged }

public enum EventKind
{
    Arrived = 1, Unreachable, PushedOut, Ordered, RouteFound, NearestPlace, GoalMoved, TargetLost, Stuck, Unstuck,
    Displaced, EnteredLink, LeftLink, Engaged, Chasing, Waypoint, AtObstacle,
}

public readonly record struct Event(EventKind Kind, Status Status, ulong AgentId, ulong LinkId, Vec3 Position)
{
    public ulong Tick { get; init; }
    public uint Waypoint { get; init; }
    public ulong ObstacleId { get; init; }
}

/// <summary>A command that changed nothing, by its place among the step's commands.</summary>
public readonly record struct Refusal(int Command, int Code, string Message);

/// <summary>A world after a step, with agents in ascending id. The next step overwrites it.</summary>
public sealed class Frame
{
    readonly List<ulong> ids = [], targetIds = [], unknownIds = [], enteredIds = [], leftIds = [];
    readonly List<Status> statuses = [];
    readonly List<Vec3> positions = [], velocities = [], facings = [];
    readonly List<Event> events = [];
    readonly List<Refusal> refusals = [];
    readonly Dictionary<int, Vec3> snappedGoals = [];

    public ulong Tick { get; private set; }
    public ulong StateHash { get; private set; }
    public ReadOnlySpan<ulong> Ids => CollectionsMarshal.AsSpan(ids);
    public ReadOnlySpan<Status> Statuses => CollectionsMarshal.AsSpan(statuses);
    public ReadOnlySpan<Vec3> Positions => CollectionsMarshal.AsSpan(positions);
    public ReadOnlySpan<Vec3> Velocities => CollectionsMarshal.AsSpan(velocities);
    public ReadOnlySpan<Vec3> Facings => CollectionsMarshal.AsSpan(facings);
    public IReadOnlyList<Event> Events => events;
    public IReadOnlyList<Refusal> Refusals => refusals;

    // DwFrame, in droveway.h, documents these.
    public ReadOnlySpan<ulong> TargetIds => CollectionsMarshal.AsSpan(targetIds);
    public ReadOnlySpan<ulong> UnknownIds => CollectionsMarshal.AsSpan(unknownIds);
    public ReadOnlySpan<ulong> EnteredIds => CollectionsMarshal.AsSpan(enteredIds);
    public ReadOnlySpan<ulong> LeftIds => CollectionsMarshal.AsSpan(leftIds);
    /// <summary>By the move's place among the step's commands.</summary>
    public IReadOnlyDictionary<int, Vec3> SnappedGoals => snappedGoals;
    public ulong MapRevision { get; private set; }
    public bool ChangesOnly { get; private set; }
    public bool FellBehind { get; private set; }

    // Copied, so that a span that is kept too long is stale but never dangling.
    internal unsafe Frame Read(in Native.Frame frame)
    {
        (Tick, StateHash) = (frame.Tick, frame.StateHash);
        (MapRevision, ChangesOnly, FellBehind) = (frame.MapRevision, frame.ChangesOnly, frame.FellBehind);
        Copy(ids, frame.Id, frame.AgentCount);
        Copy(statuses, frame.Status, frame.AgentCount);
        Copy(targetIds, frame.TargetId, frame.AgentCount);
        Copy(unknownIds, frame.UnknownIds, frame.UnknownIdCount);
        Copy(enteredIds, frame.EnteredIds, frame.EnteredCount);
        Copy(leftIds, frame.LeftIds, frame.LeftCount);
        Gather(positions, frame.X, frame.Y, frame.Z);
        Gather(velocities, frame.Vx, frame.Vy, frame.Vz);
        Gather(facings, frame.FacingX, frame.FacingY, frame.FacingZ);
        refusals.Clear();
        foreach (var refusal in new ReadOnlySpan<Native.Refusal>(frame.Refusals, (int)frame.RefusalCount))
            refusals.Add(new(refusal.Command, refusal.Code, Native.Text(refusal.Message)));
        snappedGoals.Clear();
        for (nuint i = 0; i < frame.SnappedCount; ++i) snappedGoals[frame.SnappedCommands[i]] = frame.SnappedGoals[i];
        events.Clear();
        for (nuint i = 0; i < frame.EventCount; ++i)
        {
            var (kind, status, agent, link, position) = frame.Events[i];
            events.Add(new(kind, status, agent, link, position)
            {
                Tick = frame.EventTick[i], Waypoint = frame.EventWaypoint[i], ObstacleId = frame.EventObstacleId[i],
            });
        }
        return this;
    }

    static unsafe void Copy<T>(List<T> list, T* first, nuint count) where T : unmanaged
    {
        list.Clear();
        list.AddRange(new ReadOnlySpan<T>(first, (int)count));
    }

    unsafe void Gather(List<Vec3> list, float* x, float* y, float* z)
    {
        list.Clear();
        for (int i = 0; i < ids.Count; ++i) list.Add(new(x[i], y[i], z[i]));
    }
}
