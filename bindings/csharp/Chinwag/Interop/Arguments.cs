using System.Runtime.InteropServices;
using System.Text;

namespace Chinwag.Interop;

/// <summary>Keeps still, for one call, whatever its structs and arrays point to.</summary>
internal sealed unsafe class Arguments : IDisposable
{
    // Half of a surrogate pair is an error, where the default would change it in silence.
    private static readonly UTF8Encoding Utf8 = new(false, throwOnInvalidBytes: true);

    private readonly List<GCHandle> pins = [];
    private readonly List<Handle> handles = [];

    public static byte[] Name(string text, string argument)
    {
        if (text is null) throw new ArgumentNullException(argument);
        if (text.Contains('\0')) throw new ArgumentException("a name cannot hold NUL", argument);
        return Utf8.GetBytes(text + "\0");
    }

    public static byte[]? OptionalName(string? text, string argument) => text is null ? null : Name(text, argument);

    public static T Given<T>(T? value, string argument) where T : class =>
        value ?? throw new ArgumentNullException(argument);

    /// <summary>For a call's second handle. If Mono finds it closed, it never releases the first.</summary>
    public static T Open<T>(T? handle, string argument) where T : Handle =>
        Given(handle, argument).IsClosed ? throw new ObjectDisposedException(argument) : handle!;

    // Mono 6 cannot pin a read-only span itself.
    public static ref byte Start(ReadOnlySpan<byte> bytes) => ref MemoryMarshal.GetReference(bytes);

    public T* Pin<T>(T[]? items) where T : unmanaged
    {
        if (items is null) return null;
        pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
        return (T*)pins[^1].AddrOfPinnedObject();
    }

    public IntPtr Hold(Handle handle)
    {
        bool isHeld = false;
        handle.DangerousAddRef(ref isHeld);
        handles.Add(handle);
        return handle.DangerousGetHandle();
    }

    public IntPtr* Languages(Language[] languages) =>
        Pin(Array.ConvertAll(Given(languages, nameof(languages)), it => Hold(Given(it, nameof(languages)).Handle)));

    public RawScope Scope(string? talk, string? npc, string? player) => new()
    {
        Talk = Pin(OptionalName(talk, nameof(talk))),
        Npc = Pin(OptionalName(npc, nameof(npc))),
        Player = Pin(OptionalName(player, nameof(player))),
    };

    public RawValue Value(Value value)
    {
        var raw = new RawValue { Type = value.Kind };
        switch (value.Kind)
        {
            case ValueKind.Bool: raw.Boolean = value.AsBool() ? (byte)1 : (byte)0; break;
            case ValueKind.Int: raw.Integer = value.AsInt(); break;
            case ValueKind.Float: raw.Real = value.AsFloat(); break;
            case ValueKind.Text:
                byte[] bytes = Utf8.GetBytes(value.AsText());
                raw.Text = new RawText { Ptr = Pin(bytes), Len = (nuint)bytes.Length };
                break;
            case ValueKind.List:
                RawValue[] items = value.AsList().Select(Value).ToArray();
                raw.Integer = items.Length;
                raw.Text.Ptr = (byte*)Pin(items);
                break;
        }
        return raw;
    }

    public void Dispose()
    {
        foreach (GCHandle pin in pins) pin.Free();
        foreach (Handle handle in handles) handle.DangerousRelease();
    }
}
