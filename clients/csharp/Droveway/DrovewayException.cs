namespace Droveway;

public enum Result { Ok, Invalid, Unreachable, Superseded, UnknownWorld, WorldExists, Denied, OverLimit, Failed }

/// <summary>A call failed. A refused command throws nothing: see <see cref="Frame.Refusals"/>.</summary>
public sealed class DrovewayException(Result result, string? message) : Exception(message)
{
    public Result Result { get; } = result;
}
