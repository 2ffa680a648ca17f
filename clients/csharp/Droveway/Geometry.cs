using System.Numerics;

namespace Droveway;

/// <summary>A point or a direction, in metres. Z is up, and is given only to pick a floor or a flyer's height.</summary>
public readonly record struct Vec3(float X, float Y, float Z, bool HasZ = true)
{
    public Vec3(float x, float y) : this(x, y, 0, false) { }

    public static implicit operator Vec3((float X, float Y) point) => new(point.X, point.Y);
    public static implicit operator Vec3((float X, float Y, float Z) point) => new(point.X, point.Y, point.Z);
}

public sealed record Shape
{
    internal int Kind;
    internal Vec3 A, B;
    internal float Radius;
    internal Vec3[] Points = [];

    /// <summary>How far it reaches up from its Z. Zero means no limit.</summary>
    public float Height { get; init; }

    public static Shape Point(Vec3 at) => new() { A = at };
    public static Shape Box(Vec3 corner, Vec3 opposite) => new() { Kind = 1, A = corner, B = opposite };
    public static Shape Circle(Vec3 center, float radius) => new() { Kind = 2, A = center, Radius = radius };
    public static Shape Polygon(params Vec3[] points) => new() { Kind = 3, Points = points };
    public static Shape Sphere(Vec3 center, float radius) => new() { Kind = 4, A = center, Radius = radius };
}

/// <summary>Whose coordinates some numbers are in.</summary>
public enum Axes { YUp = 1, ZUp, Godot, Unity, Unreal, UnityExport }

/// <summary>Positions and velocities convert alike, as meshes do on import.</summary>
public static class AxesConversions
{
    public static Vec3 FromEngine(this Axes axes, Vector3 point) =>
        Native.dw_from_engine(axes, point.X, point.Y, point.Z);

    public static Vector3 ToEngine(this Axes axes, Vec3 point)
    {
        var (x, y, z, _) = Native.dw_to_engine(axes, point.X, point.Y, point.Z);
        return new(x, y, z);
    }

    /// <summary>Multiply the engine's radii and speeds by this.</summary>
    public static float MetresPerUnit(this Axes axes) => Native.dw_metres_per_unit(axes);
}
