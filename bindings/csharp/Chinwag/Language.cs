using Chinwag.Interop;

namespace Chinwag;

/// <summary>A game's or a mod's translation into one language.</summary>
public sealed unsafe class Language : IDisposable
{
    private Language(LanguageHandle handle)
    {
        Native.chinwag_language_tag(handle, out RawText tag).Check();
        Tag = tag.Read();
        Handle = handle;
    }

    /// <summary>The language that it is in, such as <c>pt-BR</c>.</summary>
    public string Tag { get; }

    internal LanguageHandle Handle { get; }

    /// <summary>Loads a copy of a <c>.wagl</c> file. If it came with a mod, give that mod's name.</summary>
    public static Language Load(ReadOnlySpan<byte> bytes, string? modName = null)
    {
        byte[]? owner = Arguments.OptionalName(modName, nameof(modName));
        fixed (byte* start = &Arguments.Start(bytes))
        {
            Native.chinwag_language_load(start, (nuint)bytes.Length, Native.Copy, owner, out var handle).Check();
            return new Language(handle);
        }
    }

    /// <summary>Sessions and stories that use it go on doing so.</summary>
    public void Dispose() => Handle.Dispose();
}
