using System.Runtime.InteropServices;

[assembly: System.Runtime.CompilerServices.DisableRuntimeMarshalling]

namespace Droveway;

/// <summary>droveway.h, declaration for declaration.</summary>
internal static unsafe partial class Native
{
    const string Library = "libdroveway.so.1";

    internal record struct Shape(int Kind, Vec3 A, Vec3 B, float Radius, float Height, nint Points, nuint PointCount);
    internal record struct Agents(nint Group, nint Ids, nuint IdCount);
    internal record struct Event(EventKind Kind, Status Status, ulong AgentId, ulong LinkId, Vec3 Position);
    internal record struct Refusal(int Command, int Code, nint Message);
    internal record struct Host(
        nint Address, nint Token, nint TlsCa, nint TlsCert, nint TlsKey, double Patience, int Threads, bool UseGpu);
    internal record struct Settings(
        nint WorldId, Vec3 Min, Vec3 Max, float CellSize, float TickRate, nint LevelFile, nint Json);
    internal record struct Spawn(
        ulong FirstId, nint Group, float Radius, float MaxSpeed, float MaxAcceleration, uint Priority, uint Faction,
        bool Flies);

    [StructLayout(LayoutKind.Sequential)]
    internal struct Frame
    {
        public ulong Tick, StateHash;
        public nuint AgentCount;
        public ulong* Id;
        public Status* Status;
        public float* X, Y, Z, Vx, Vy, Vz, FacingX, FacingY, FacingZ;
        public Event* Events;
        public nuint EventCount;
        public Refusal* Refusals;
        public nuint RefusalCount;
        public ulong* TargetId, EventTick;
        public uint* EventWaypoint;
        public ulong* EventObstacleId, UnknownIds;
        public nuint UnknownIdCount;
        public int* SnappedCommands;
        public Vec3* SnappedGoals;
        public nuint SnappedCount;
        public ulong MapRevision;
        public ulong* EnteredIds;
        public nuint EnteredCount;
        public ulong* LeftIds;
        public nuint LeftCount;
        public bool ChangesOnly, FellBehind;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Answer
    {
        public nuint StructSize;
        public bool Found;
        public float Cost;
        public Vec3 Point, Normal;
        public nuint CornerCount;
        public Vec3* Corners;
        public bool* TakesLink;
        public ulong* LinkIds;
        public nuint AgentCount;
        public ulong* AgentIds;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Explanation
    {
        public nuint StructSize;
        public Status Status;
        public Cause Cause;
        public nint Text;
        public Vec3 GapPosition;
        public float GapWidth;
        public nuint BlockerCount;
        public ulong* BlockerIds;
    }

    internal sealed class Handle() : SafeHandle(0, ownsHandle: true)
    {
        public override bool IsInvalid => handle == 0;

        protected override bool ReleaseHandle()
        {
            dw_close(handle);
            return true;
        }
    }

    internal sealed class WatcherHandle() : SafeHandle(0, ownsHandle: true)
    {
        public override bool IsInvalid => handle == 0;

        protected override bool ReleaseHandle()
        {
            dw_close_watcher(handle);
            return true;
        }
    }

    internal static string Text(nint utf8) => Marshal.PtrToStringUTF8(utf8) ?? "";

    internal static T[] Copy<T>(T* first, nuint count) where T : unmanaged =>
        new ReadOnlySpan<T>(first, checked((int)count)).ToArray();

    internal static void Check(Result result)
    {
        if (result != Result.Ok) throw new DrovewayException(result, Text(dw_last_error()));
    }

    [LibraryImport(Library)] internal static partial nint dw_last_error();
    [LibraryImport(Library)] internal static partial Vec3 dw_from_engine(Axes axes, float x, float y, float z);
    [LibraryImport(Library)] internal static partial Vec3 dw_to_engine(Axes axes, float x, float y, float z);
    [LibraryImport(Library)] internal static partial float dw_metres_per_unit(Axes axes);
    [LibraryImport(Library)]
    internal static partial Result dw_create_with(
        in Host host, in Settings settings, nint more, nint level, out Handle world);
    [LibraryImport(Library)] internal static partial Result dw_attach(in Host host, nint id, out Handle world);
    [LibraryImport(Library)]
    internal static partial Result dw_restore(in Host host, nint id, nint snapshot, nuint size, out Handle world);
    [LibraryImport(Library)] internal static partial Result dw_delete(Handle world);
    [LibraryImport(Library)] internal static partial void dw_close(nint world);
    [LibraryImport(Library)] internal static partial nint dw_world_id(Handle world);
    [LibraryImport(Library)] internal static partial ulong dw_tick(Handle world);
    [LibraryImport(Library)]
    internal static partial Result dw_spawn(Handle world, in Spawn spawn, nint positions, nuint count);
    [LibraryImport(Library)]
    internal static partial Result dw_scatter(Handle world, in Spawn spawn, uint count, in Shape area, ulong seed);
    [LibraryImport(Library)] internal static partial Result dw_despawn(Handle world, in Agents agents);
    [LibraryImport(Library)] internal static partial Result dw_teleport(Handle world, in Agents agents, Vec3 position);
    [LibraryImport(Library)]
    internal static partial Result dw_move(Handle world, in Agents agents, in Shape goal, MoveFlags flags);
    [LibraryImport(Library)]
    internal static partial Result dw_follow(Handle world, in Agents agents, ulong target, float range);
    [LibraryImport(Library)] internal static partial Result dw_stop(Handle world, in Agents agents);
    [LibraryImport(Library)] internal static partial Result dw_hold(Handle world, in Agents agents);
    [LibraryImport(Library)] internal static partial Result dw_drive(Handle world, in Agents agents, Vec3 velocity);
    [LibraryImport(Library)] internal static partial Result dw_steer(Handle world, in Agents agents, Vec3 velocity);
    [LibraryImport(Library)]
    internal static partial Result dw_spawn_each(
        Handle world, in Spawn spawn, ReadOnlySpan<Vec3> positions, ReadOnlySpan<float> radii,
        ReadOnlySpan<float> maxSpeeds, nuint count);
    [LibraryImport(Library)]
    internal static partial Result dw_move_each(
        Handle world, ReadOnlySpan<ulong> ids, ReadOnlySpan<float> x, ReadOnlySpan<float> y, ReadOnlySpan<float> z,
        nuint count, MoveFlags flags);
    [LibraryImport(Library)]
    internal static partial Result dw_drive_each(
        Handle world, ReadOnlySpan<ulong> ids, ReadOnlySpan<float> vx, ReadOnlySpan<float> vy, ReadOnlySpan<float> vz,
        nuint count);
    [LibraryImport(Library)]
    internal static partial Result dw_steer_each(
        Handle world, ReadOnlySpan<ulong> ids, ReadOnlySpan<float> vx, ReadOnlySpan<float> vy, ReadOnlySpan<float> vz,
        nuint count);
    [LibraryImport(Library)] internal static partial Result dw_add_obstacle(Handle world, ulong id, in Shape shape);
    [LibraryImport(Library)]
    internal static partial Result dw_move_obstacle(Handle world, ulong id, in Shape shape, Vec3 velocity);
    [LibraryImport(Library)] internal static partial Result dw_remove_obstacle(Handle world, ulong id);
    [LibraryImport(Library)] internal static partial Result dw_send_json(Handle world, nint command);
    [LibraryImport(Library)] internal static partial Result dw_step_ticks(Handle world, uint ticks, out Frame* frame);
    [LibraryImport(Library)] internal static partial Result dw_set_view(Handle world, nint view);
    [LibraryImport(Library)] internal static partial Result dw_rewind(Handle world, ulong tick);
    [LibraryImport(Library)]
    internal static partial Result dw_set_clock(Handle world, [MarshalAs(UnmanagedType.U1)] bool freeRunning);
    [LibraryImport(Library)] internal static partial Result dw_flush(Handle world, out Frame* frame);
    [LibraryImport(Library)]
    internal static partial Result dw_watch(Handle world, nint view, out WatcherHandle watcher);
    [LibraryImport(Library)]
    internal static partial Result dw_watch_by_id(in Host host, nint id, nint view, out WatcherHandle watcher);
    [LibraryImport(Library)]
    internal static partial Result dw_next_frame(WatcherHandle watcher, double waitSeconds, out Frame* frame);
    [LibraryImport(Library)] internal static partial void dw_close_watcher(nint watcher);
    [LibraryImport(Library)] internal static partial Result dw_query_json(Handle world, nint query, out nint answer);
    [LibraryImport(Library)]
    internal static partial Result dw_explain_fully(Handle world, ulong agent, out Explanation* explanation);
    [LibraryImport(Library)] internal static partial Result dw_save(Handle world, out byte* snapshot, out nuint size);
    [LibraryImport(Library)]
    internal static partial Result dw_find_path(
        Handle world, Vec3 from, Vec3 to, float radius, uint faction, out Vec3* corners, out nuint count);
}
