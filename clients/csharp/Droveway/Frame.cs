using System.Runtime.InteropServices;

namespace Droveway;

public enum Status { Idle = 1, Moving, Arrived, Partial, Unreachable, Holding, Driven, Pending, Stuck, Engaged }

public enum EventKind
{
    Arrived = 1, Unreachable, PushedOut, Ordered, RouteFound, NearestPlace, GoalMoved, TargetLost, Stuck, Unstuck,
    Displaced, EnteredLink, LeftLink, Engaged, Chasing, Waypoint, AtObstacle,
}

public readonly record struct Event(EventKind Kind, Status Status, ulong AgentId, ulong LinkId, Vec3 Position);

/// <summary>A command that changed nothing, by its place among the step's commands.</summary>
public readonly record struct Refusal(int Command, int Code, string Message);

/// <summary>A world after a step, with agents in ascending id. The next step overwrites it.</summary>
public sealed class Frame
{
    readonly List<ulong> ids = [];
    readonly List<Status> statuses = [];
    readonly List<Vec3> positions = [], velocities = [], facings = [];
    readonly List<Event> events = [];
    readonly List<Refusal> refusals = [];

    public ulong Tick { get; private set; }
    public ulong StateHash { get; private set; }
    public ReadOnlySpan<ulong> Ids => CollectionsMarshal.AsSpan(ids);
    public ReadOnlySpan<Status> Statuses => CollectionsMarshal.AsSpan(statuses);
    public ReadOnlySpan<Vec3> Positions => CollectionsMarshal.AsSpan(positions);
    public ReadOnlySpan<Vec3> Velocities => CollectionsMarshal.AsSpan(velocities);
    public ReadOnlySpan<Vec3> Facings => CollectionsMarshal.AsSpan(facings);
    public IReadOnlyList<Event> Events => events;
    public IReadOnlyList<Refusal> Refusals => refusals;

    // Copied, so that a span that is kept too long is stale but never dangling.
    internal unsafe void Read(in Native.Frame frame)
    {
        (Tick, StateHash) = (frame.Tick, frame.StateHash);
        Copy(ids, frame.Id, frame.AgentCount);
        Copy(statuses, frame.Status, frame.AgentCount);
        Copy(events, frame.Events, frame.EventCount);
        Gather(positions, frame.X, frame.Y, frame.Z);
        Gather(velocities, frame.Vx, frame.Vy, frame.Vz);
        Gather(facings, frame.FacingX, frame.FacingY, frame.FacingZ);
        refusals.Clear();
        foreach (var refusal in new ReadOnlySpan<Native.Refusal>(frame.Refusals, (int)frame.RefusalCount))
            refusals.Add(new(refusal.Command, refusal.Code, Native.Text(refusal.Message)));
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
