using System.Runtime.InteropServices;
using System.Text;

namespace Droveway;

/// <summary>Makes the C API's structs, and holds what they point at in place for one call.</summary>
internal sealed class Pins : IDisposable
{
    readonly List<GCHandle> handles = [];

    public nint Of<T>(T[]? array) where T : unmanaged
    {
        if (array is null) return 0;
        handles.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return handles[^1].AddrOfPinnedObject();
    }

    public nint Of(string? text) => text is null ? 0 : Of(Encoding.UTF8.GetBytes(text + '\0'));

    public nint Of(Desc? desc) => desc is null ? 0 : Of(Members.Of(desc, this));

    public Native.Agents Of(Agents it) => new(Of(it.Group), Of(it.Ids), (nuint)(it.Ids?.Length ?? 0));

    public Native.Shape Of(Shape it) =>
        new(it.Kind, it.A, it.B, it.Radius, it.Height, Of(it.Points), (nuint)it.Points.Length);

    public Native.Spawn Of(Spawn it) =>
        new(it.FirstId, Of(it.Group), it.Radius, it.MaxSpeed, it.MaxAcceleration, it.Priority, it.Faction, it.Flies);

    public Native.Settings Of(Settings it) =>
        new(Of(it.WorldId), it.Min, it.Max, it.CellSize, it.TickRate, Of(it.LevelFile), Of(it.Json));

    public Native.Host Of(Host it) => new(
        Of(it.Address), Of(it.Token), Of(it.TlsCa), Of(it.TlsCert), Of(it.TlsKey), it.Patience.TotalSeconds,
        it.Threads, it.UseGpu);

    public void Dispose() => handles.ForEach(handle => handle.Free());
}
