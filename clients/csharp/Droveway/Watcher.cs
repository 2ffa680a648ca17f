using static Droveway.Native;

namespace Droveway;

/// <summary>Gets frames of its own, and never delays a tick. It may have a thread of its own.</summary>
public sealed unsafe class Watcher : IDisposable
{
    readonly WatcherHandle handle;
    readonly Frame frame = new();

    internal Watcher(WatcherHandle handle) => this.handle = handle;

    /// <summary>For a world on a server that someone else writes to.</summary>
    public static Watcher Open(Host host, string worldId, ViewDesc? view = null)
    {
        using Pins pins = new();
        Check(dw_watch_by_id(pins.Of(host), pins.Of(worldId), pins.Of(view), out var handle));
        return new(handle);
    }

    /// <summary>Null if none comes in time. The next call overwrites it.</summary>
    public Frame? NextFrame(TimeSpan wait)
    {
        Check(dw_next_frame(handle, wait.TotalSeconds, out var next));
        var read = next == null ? null : frame.Read(*next);
        GC.KeepAlive(handle);
        return read;
    }

    public void Dispose() => handle.Dispose();
}
