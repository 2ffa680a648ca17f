using System.Runtime.InteropServices;

namespace Droveway;

/// <summary>Mirrors the message of the same name. Null means unset.</summary>
public abstract record Desc
{
    internal abstract Members AddTo(Members members);
}

/// <summary>Lays a description out as its struct in descs.h, member by member.</summary>
internal sealed unsafe class Members(Pins pins)
{
    readonly List<byte> bytes = [.. new byte[sizeof(nuint)]];

    public static byte[] Of(Desc desc, Pins pins)
    {
        var members = desc.AddTo(new(pins));
        members.Align(sizeof(nuint));
        var whole = members.bytes.ToArray();
        MemoryMarshal.Write(whole, (nuint)whole.Length);
        return whole;
    }

    public Members Value<T>(T value) where T : unmanaged
    {
        Align(sizeof(T));
        bytes.AddRange(new ReadOnlySpan<byte>(&value, sizeof(T)));
        return this;
    }

    public Members Pointer<T>(T? value) where T : unmanaged => Value(value is { } set ? pins.Of([set]) : 0);
    public Members Pointer(Agents? agents) => Value(agents is { } set ? pins.Of([pins.Of(set)]) : 0);
    public Members Pointer(Shape? shape) => Value(shape is null ? 0 : pins.Of([pins.Of(shape)]));
    public Members Pointer(string? text) => Value(pins.Of(text));
    public Members Pointer(Desc? desc) => Value(pins.Of(desc));

    public Members List<T>(T[]? values) where T : unmanaged => Value(pins.Of(values)).Count(values);
    public Members List(Shape[]? shapes) => List(shapes?.Select(pins.Of).ToArray());
    public Members List(string[]? texts) => List(texts?.Select(pins.Of).ToArray());
    public Members List(Desc[]? descs) => Value(pins.Of(descs?.SelectMany(it => Of(it, pins)).ToArray())).Count(descs);

    Members Count(Array? values) => Value((nuint)(values?.Length ?? 0));

    void Align(int size)
    {
        while (bytes.Count % size != 0) bytes.Add(0);
    }
}
