namespace Droveway;

/// <summary>A place where a path turns. If it has a link, that leads on to the next.</summary>
public readonly record struct Corner(Vec3 Point, ulong? LinkId);

/// <summary>Mirrors droveway.v1.Answer. What does not belong to the question's kind is zero or empty.</summary>
public sealed record Answer(bool Found, float Cost, Vec3 Point, Vec3 Normal, Corner[] Path, ulong[] AgentIds)
{
    internal static unsafe Answer Read(in Native.Answer it)
    {
        var path = new Corner[it.CornerCount];
        for (int i = 0; i < path.Length; ++i) path[i] = new(it.Corners[i], it.TakesLink[i] ? it.LinkIds[i] : null);
        return new(it.Found, it.Cost, it.Point, it.Normal, path, Native.Copy(it.AgentIds, it.AgentCount));
    }
}

/// <summary>Mirrors droveway.v1.Explanation.</summary>
public sealed record Explanation(
    Status Status, Cause Cause, string Text, Vec3 GapPosition, float GapWidth, ulong[] BlockerIds)
{
    internal static unsafe Explanation Read(in Native.Explanation it) => new(
        it.Status, it.Cause, Native.Text(it.Text), it.GapPosition, it.GapWidth,
        Native.Copy(it.BlockerIds, it.BlockerCount));
}
