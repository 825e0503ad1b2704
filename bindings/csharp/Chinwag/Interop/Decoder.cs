using System.Runtime.CompilerServices;
using System.Text;

namespace Chinwag.Interop;

/// <summary>Makes the strings of a session's lines and choices, with as little garbage as it can.</summary>
internal sealed unsafe class Decoder
{
    private const int Slots = 64;

    private readonly Encoding utf8 = Encoding.UTF8;
    private readonly (byte[]? Bytes, string Text)[] names = new (byte[]?, string)[Slots];
    private char[] chars = new char[256];

    /// <summary>One pass over the bytes, where <c>GetString</c> takes two.</summary>
    [MethodImpl(Hot.Path)]
    public string Text(in RawText text)
    {
        int length = checked((int)text.Len);
        if (length == 0) return "";
        if (chars.Length < length) chars = new char[length];
        fixed (char* start = chars) return new string(start, 0, utf8.GetChars(text.Ptr, length, start, length));
    }

    /// <summary>A speaker's name, which is likely to have been seen before.</summary>
    [MethodImpl(Hot.Path)]
    public string? Name(in RawText name)
    {
        if (name.Len == 0) return name.ReadOptional();
        byte* bytes = name.Ptr;
        int length = checked((int)name.Len), hash = 0, same = 0;
        for (int i = 0; i < length; i++) hash = hash * 31 + bytes[i];
        ref var slot = ref names[hash & (Slots - 1)];
        byte[]? known = slot.Bytes;
        while (known?.Length == length && same < length && known[same] == bytes[same]) same++;
        if (same < length) slot = (new ReadOnlySpan<byte>(bytes, length).ToArray(), Text(name));
        return slot.Text;
    }
}
