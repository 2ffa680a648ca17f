namespace Droveway;

// These mirror the structs of droveway.h, which documents each member. Zero and null mean the default.

/// <summary>Where a world runs: on the server at HOST:PORT, or with no address in this process.</summary>
public sealed class Host(string? address = null)
{
    public string? Address { get; } = address;
    public string? Token { get; init; }
    public string? TlsCa { get; init; }
    public string? TlsCert { get; init; }
    public string? TlsKey { get; init; }
    public TimeSpan Patience { get; init; }
    public int Threads { get; init; }
    public bool UseGpu { get; init; }
}

public sealed record Settings(
    Vec3 Min = default, Vec3 Max = default, string? WorldId = null, float CellSize = 0, float TickRate = 0,
    string? LevelFile = null, string? Json = null);

public sealed record Spawn(
    ulong FirstId, float Radius, float MaxSpeed, string? Group = null, float MaxAcceleration = 0, uint Priority = 0,
    uint Faction = 0, bool Flies = false);

/// <summary>A group's name, one id or several.</summary>
public readonly record struct Agents(string? Group, ulong[]? Ids)
{
    public static implicit operator Agents(string group) => new(group, null);
    public static implicit operator Agents(ulong id) => new(null, [id]);
    public static implicit operator Agents(ulong[] ids) => new(null, ids);
}

[Flags]
public enum MoveFlags : uint { None = 0, RemoveOnArrival = 1, KeepFormation = 2, Urgent = 4 }
