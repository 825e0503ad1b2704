using Chinwag.Interop;

namespace Chinwag;

/// <summary>Compiled modules that are not yet linked: a game, part of one, or a mod.</summary>
public sealed unsafe class Package : IDisposable
{
    private Package(PackageHandle handle) => Handle = handle;

    /// <summary>Held while any package is read or merged, since a merge changes one.</summary>
    internal static object Gate { get; } = new();

    internal PackageHandle Handle { get; }

    /// <summary>The names of its modules.</summary>
    public IReadOnlyList<string> Modules
    {
        get
        {
            RawTexts* names;
            lock (Gate) Native.chinwag_package_modules(Handle, out names).Check();
            return Results.Take(names);
        }
    }

    /// <summary>Reads a copy of any <c>.wagc</c> file, for <see cref="Story.Link"/>.</summary>
    public static Package Load(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* start = &Arguments.Start(bytes))
        {
            Native.chinwag_package_load(start, (nuint)bytes.Length, Native.Copy, out var handle).Check();
            return new Package(handle);
        }
    }

    /// <summary>Adds the modules of another package, in place of any with the same names.</summary>
    public void Merge(Package other)
    {
        lock (Gate) Native.chinwag_package_merge(Handle, Arguments.Open(other?.Handle, nameof(other))).Check();
    }

    /// <summary>Stories that were linked from it live on.</summary>
    public void Dispose() => Handle.Dispose();
}

/// <summary>A package that is loaded after the game, and may change it.</summary>
public sealed class Mod(string name, Package package)
{
    /// <summary>The name of its file, without the extension. Its modules are known as <c>name:module</c>.</summary>
    public string Name { get; } = Arguments.Given(name, nameof(name));

    /// <summary>Its modules.</summary>
    public Package Package { get; } = Arguments.Given(package, nameof(package));
}
