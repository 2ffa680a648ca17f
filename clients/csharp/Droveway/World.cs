using static Droveway.Native;

namespace Droveway;

/// <summary>
/// A world on a server or in this process; droveway.h documents each call. Use it from one thread at a time.
/// Commands wait for the next step. A world on a server stays there until <see cref="Delete"/>.
/// Calls.cs adds a call for every command and query, which takes all of its fields.
/// </summary>
public sealed unsafe partial class World : IDisposable
{
    readonly Handle handle;
    readonly Frame frame = new();

    World(Handle handle) => this.handle = handle;

    public static World Create(Host host, Settings settings, WorldDesc? more = null, MapOptionsDesc? level = null)
    {
        using Pins pins = new();
        Check(dw_create_with(pins.Of(host), pins.Of(settings), pins.Of(more), pins.Of(level), out var handle));
        return new(handle);
    }

    public static World Attach(Host host, string id)
    {
        using Pins pins = new();
        Check(dw_attach(pins.Of(host), pins.Of(id), out var handle));
        return new(handle);
    }

    public static World Restore(Host host, byte[] snapshot, string? id = null)
    {
        using Pins pins = new();
        Check(dw_restore(pins.Of(host), pins.Of(id), pins.Of(snapshot), (nuint)snapshot.Length, out var handle));
        return new(handle);
    }

    public void Delete() => Check(dw_delete(handle));
    public void Dispose() => handle.Dispose();

    public string Id => Kept(Text(dw_world_id(handle)));
    public ulong Tick => dw_tick(handle);

    public void Spawn(Spawn spawn, params Vec3[] positions) =>
        Send(pins => dw_spawn(handle, pins.Of(spawn), pins.Of(positions), (nuint)positions.Length));
    public void Scatter(Spawn spawn, uint count, Shape area, ulong seed = 0) =>
        Send(pins => dw_scatter(handle, pins.Of(spawn), count, pins.Of(area), seed));
    public void Despawn(Agents agents) => Send(pins => dw_despawn(handle, pins.Of(agents)));
    public void Teleport(Agents agents, Vec3 position) => Send(pins => dw_teleport(handle, pins.Of(agents), position));
    public void Move(Agents agents, Shape goal, MoveFlags flags = MoveFlags.None) =>
        Send(pins => dw_move(handle, pins.Of(agents), pins.Of(goal), flags));
    public void Follow(Agents agents, ulong target, float range = 0) =>
        Send(pins => dw_follow(handle, pins.Of(agents), target, range));
    public void Stop(Agents agents) => Send(pins => dw_stop(handle, pins.Of(agents)));
    public void Hold(Agents agents) => Send(pins => dw_hold(handle, pins.Of(agents)));
    public void Drive(Agents agents, Vec3 velocity) => Send(pins => dw_drive(handle, pins.Of(agents), velocity));
    public void Steer(Agents agents, Vec3 velocity) => Send(pins => dw_steer(handle, pins.Of(agents), velocity));

    /// <summary>Radii and speeds are empty, or else have an entry for each position.</summary>
    public void SpawnEach(
        Spawn spawn, ReadOnlySpan<Vec3> positions, ReadOnlySpan<float> radii, ReadOnlySpan<float> maxSpeeds = default)
    {
        using Pins pins = new();
        var n = positions.Length;
        Check(dw_spawn_each(handle, pins.Of(spawn), positions, Column(radii, n), Column(maxSpeeds, n), (nuint)n));
    }

    /// <summary>In these three, each column has an entry for each id. The last may be empty.</summary>
    public void MoveEach(
        ReadOnlySpan<ulong> ids, ReadOnlySpan<float> x, ReadOnlySpan<float> y, ReadOnlySpan<float> z = default,
        MoveFlags flags = MoveFlags.None)
    {
        var n = ids.Length;
        Check(dw_move_each(handle, ids, Column(x, n), Column(y, n), Column(z, n), (nuint)n, flags));
    }

    public void DriveEach(
        ReadOnlySpan<ulong> ids, ReadOnlySpan<float> vx, ReadOnlySpan<float> vy, ReadOnlySpan<float> vz = default)
    {
        var n = ids.Length;
        Check(dw_drive_each(handle, ids, Column(vx, n), Column(vy, n), Column(vz, n), (nuint)n));
    }

    public void SteerEach(
        ReadOnlySpan<ulong> ids, ReadOnlySpan<float> vx, ReadOnlySpan<float> vy, ReadOnlySpan<float> vz = default)
    {
        var n = ids.Length;
        Check(dw_steer_each(handle, ids, Column(vx, n), Column(vy, n), Column(vz, n), (nuint)n));
    }

    public void AddObstacle(ulong id, Shape shape) => Send(pins => dw_add_obstacle(handle, id, pins.Of(shape)));
    public void MoveObstacle(ulong id, Shape shape, Vec3 velocity = default) =>
        Send(pins => dw_move_obstacle(handle, id, pins.Of(shape), velocity));
    public void RemoveObstacle(ulong id) => Check(dw_remove_obstacle(handle, id));
    public void SendJson(string command) => Send(pins => dw_send_json(handle, pins.Of(command)));

    public Frame Step(uint ticks = 1)
    {
        Check(dw_step_ticks(handle, ticks, out var stepped));
        return Kept(frame.Read(*stepped));
    }

    /// <summary>What the frames of later steps hold. Null means all of every agent.</summary>
    public void SetView(ViewDesc? view) => Send(pins => dw_set_view(handle, pins.Of(view)));

    public Watcher Watch(ViewDesc? view = null)
    {
        using Pins pins = new();
        Check(dw_watch(handle, pins.Of(view), out var watcher));
        return new(watcher);
    }

    /// <summary>This and the next two are only for a world on a server.</summary>
    public void Rewind(ulong tick) => Check(dw_rewind(handle, tick));
    public void SetClock(bool freeRunning) => Check(dw_set_clock(handle, freeRunning));

    public Frame Flush()
    {
        Check(dw_flush(handle, out var flushed));
        return Kept(frame.Read(*flushed));
    }

    /// <summary>The corners, with both ends; none if there is no route.</summary>
    public Vec3[] FindPath(Vec3 from, Vec3 to, float radius, uint faction = 0)
    {
        Check(dw_find_path(handle, from, to, radius, faction, out var corners, out var count));
        return Kept(Copy(corners, count));
    }

    public string QueryJson(string query)
    {
        using Pins pins = new();
        Check(dw_query_json(handle, pins.Of(query), out var answer));
        return Kept(Text(answer));
    }

    public string Explain(ulong agent) => ExplainFully(agent).Text;

    public Explanation ExplainFully(ulong agent)
    {
        Check(dw_explain_fully(handle, agent, out var explanation));
        return Kept(Explanation.Read(*explanation));
    }

    public byte[] Save()
    {
        Check(dw_save(handle, out var snapshot, out var size));
        return Kept(Copy(snapshot, size));
    }

    // An empty one goes as null.
    static ReadOnlySpan<float> Column(ReadOnlySpan<float> column, int count) =>
        column.IsEmpty ? default
        : column.Length == count ? column
        : throw new DrovewayException(Result.Invalid, "a column needs one entry for each agent");

    static void Send(Func<Pins, Result> command)
    {
        using Pins pins = new();
        Check(command(pins));
    }

    void Send(Func<Handle, nint, Result> command, Desc desc) => Send(pins => command(handle, pins.Of(desc)));

    delegate Result Question(Handle world, nint desc, out nint answer);

    Answer Ask(Question question, Desc desc)
    {
        using Pins pins = new();
        Check(question(handle, pins.Of(desc), out var answer));
        return Kept(Answer.Read(*(Native.Answer*)answer));
    }

    // The handle's finaliser must not free an answer while it is being copied.
    T Kept<T>(T copy)
    {
        GC.KeepAlive(handle);
        return copy;
    }
}
