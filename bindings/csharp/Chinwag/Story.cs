using Chinwag.Interop;

namespace Chinwag;

/// <summary>Everything that a game's scripts say. It never changes.</summary>
public sealed unsafe class Story : IDisposable
{
    private Info? info;

    internal Story(StoryHandle handle) => Handle = handle;

    /// <summary>The modules at which a talk can start, sorted.</summary>
    public IReadOnlyList<string> Modules => About.Modules;

    /// <summary>Where a talk starts when no place is named.</summary>
    public string? DefaultStart => About.DefaultStart;

    /// <summary>The language that was asked for, if any.</summary>
    public string? LanguageTag => About.Language;

    /// <summary>Skipped overrides, conflicts, stale rewords and mods that were left out.</summary>
    public IReadOnlyList<Issue> Issues => About.Issues;

    internal StoryHandle Handle { get; }

    private Info About
    {
        get
        {
            if (info is not null) return info;
            Native.chinwag_story_info(Handle, out RawStoryInfo* raw).Check();
            return info = Results.Take(raw, it => new Info(it));
        }
    }

    /// <summary>Loads a copy of a <c>.wagc</c> file, after checking that it is whole.</summary>
    public static Story Load(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* start = &Arguments.Start(bytes))
        {
            Native.chinwag_story_load(start, (nuint)bytes.Length, Native.Copy, out var handle).Check();
            return new Story(handle);
        }
    }

    /// <summary>Joins a game and its mods, in load order. One that does not fit is left out: see <see cref="Issues"/>.</summary>
    public static Story Link(Package game, params Mod[] mods)
    {
        using var arguments = new Arguments();
        RawMod[] raw = Array.ConvertAll(Arguments.Given(mods, nameof(mods)), mod => new RawMod
        {
            Name = arguments.Pin(Arguments.Name(Arguments.Given(mod, nameof(mods)).Name, nameof(mods))),
            Package = arguments.Hold(mod.Package.Handle),
        });
        PackageHandle own = Arguments.Given(game, nameof(game)).Handle;
        lock (Package.Gate)
        {
            Native.chinwag_story_link(own, arguments.Pin(raw), (nuint)raw.Length, out var handle).Check();
            return new Story(handle);
        }
    }

    /// <summary>The same story in a language, for many sessions to share. See <see cref="Session.SetLanguage"/>.</summary>
    public Story InLanguage(string tag, params Language[] languages)
    {
        using var arguments = new Arguments();
        byte[] name = Arguments.Name(tag, nameof(tag));
        Native.chinwag_story_in_language(Handle, name, arguments.Languages(languages), (nuint)languages.Length, out var handle).Check();
        return new Story(handle);
    }

    /// <summary>The data of a module (<c>maud</c>), section (<c>maud.hub</c>) or statement (<c>maud@leave</c>).</summary>
    public IReadOnlyDictionary<string, Value> Data(string at)
    {
        Native.chinwag_story_data(Handle, Arguments.Name(at, nameof(at)), out RawPairs* data).Check();
        return Results.Take(data);
    }

    /// <summary>The data of a character, by its name in the script. One that is not declared has none.</summary>
    public IReadOnlyDictionary<string, Value> CharacterData(string character)
    {
        Native.chinwag_story_character_data(Handle, Arguments.Name(character, nameof(character)), out RawPairs* data).Check();
        return Results.Take(data);
    }

    /// <summary>Sessions that play it live on.</summary>
    public void Dispose() => Handle.Dispose();

    private sealed class Info(RawStoryInfo raw)
    {
        public string[] Modules { get; } = raw.Modules.Read();
        public string? DefaultStart { get; } = raw.DefaultStart.ReadOptional();
        public string? Language { get; } = raw.Language.ReadOptional();
        public Issue[] Issues { get; } = Results.List(raw.Issues, raw.IssueCount, issue => new Issue(issue));
    }
}

/// <summary>Something that did not fit when mods were joined to the game.</summary>
public sealed class Issue
{
    internal Issue(RawIssue raw) => (Message, Module, IsError) = (raw.Message.Read(), raw.Module.Read(), raw.IsError != 0);

    /// <summary>The place and the cause, ready to show.</summary>
    public string Message { get; }

    /// <summary>The module at fault; for a mod's, <c>mod:module</c>.</summary>
    public string Module { get; }

    /// <summary>Whether its mod was left out.</summary>
    public bool IsError { get; }

    /// <inheritdoc/>
    public override string ToString() => Message;
}
