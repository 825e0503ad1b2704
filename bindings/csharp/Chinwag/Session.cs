using System.Runtime.CompilerServices;
using Chinwag.Interop;

namespace Chinwag;

/// <summary>One playthrough of a story, with its open talks. Calls from several threads take turns.</summary>
public sealed unsafe partial class Session : IDisposable
{
    /// <summary>A new playthrough. The same seed and choices give the same play on every platform.</summary>
    public Session(Story story, ulong seed)
    {
        Native.chinwag_session_new(Arguments.Given(story, nameof(story)).Handle, seed, out var handle).Check();
        (Handle, Gate) = (handle, new Gate(handle));
    }

    /// <summary>The open talks, sorted by name.</summary>
    public IReadOnlyList<Talk> Talks
    {
        get
        {
            RawTexts* names;
            using (Gate.Enter()) Native.chinwag_talks(Handle, out names).Check();
            return Array.ConvertAll(Results.Take(names), GetTalk);
        }
    }

    internal SessionHandle Handle { get; }

    /// <summary>Held while the native session is used, or what it has lent is read.</summary>
    internal Gate Gate { get; }

    /// <summary>For use under <see cref="Gate"/>, where nothing can free it.</summary>
    internal IntPtr Pointer
    {
        [MethodImpl(Hot.Path)]
        get => Handle.IsClosed ? throw new ObjectDisposedException(nameof(Session)) : Handle.DangerousGetHandle();
    }

    internal Decoder Decoder { get; } = new();

    internal Stamps Stamps { get; } = new();

    /// <summary>Opens a talk. Nothing is played until <see cref="Talk.Next"/>.</summary>
    /// <param name="at">A module (<c>maud</c>), section (<c>maud.hub</c>) or statement (<c>maud@leave</c>); by default, the story's start.</param>
    /// <param name="npc">Who is being talked to. State that is <c>per npc</c> is kept under this name.</param>
    /// <param name="player">Who is choosing.</param>
    /// <param name="name">Tells it from other talks that are open at the same time.</param>
    public Talk Start(string at = "", string? npc = null, string? player = null, string name = "")
    {
        Talk talk = GetTalk(name);
        byte[]? other = Arguments.OptionalName(npc, nameof(npc)), chooser = Arguments.OptionalName(player, nameof(player));
        using (Gate.Enter()) Native.chinwag_start(Handle, talk.NativeName, Arguments.Name(at, nameof(at)), other, chooser).Check();
        return talk;
    }

    /// <summary>The talk of this name, whether or not it is open.</summary>
    public Talk GetTalk(string name = "") => new(this, name);

    /// <summary>The story that is being played, in its present language. It is the caller's to dispose of.</summary>
    public Story GetStory()
    {
        StoryHandle story;
        using (Gate.Enter()) Native.chinwag_session_story(Handle, out story).Check();
        return new Story(story);
    }

    /// <summary>Sets how many statements may run between two events before a fault. It is a million at first.</summary>
    public void SetBudget(uint statements)
    {
        using (Gate.Enter()) Native.chinwag_set_budget(Handle, statements).Check();
    }

    /// <summary>Saves the playthrough and every open talk.</summary>
    public byte[] Save()
    {
        RawBytes* save;
        using (Gate.Enter()) Native.chinwag_save(Handle, out save).Check();
        return Results.Take(save, bytes => bytes.Read());
    }

    /// <summary>Replaces the playthrough and its talks with a save's, in the present story and language.</summary>
    /// <returns>A sentence for each thing that an edit to the story has moved.</returns>
    public IReadOnlyList<string> Load(ReadOnlySpan<byte> save)
    {
        using (Gate.Enter())
        {
            fixed (byte* start = &Arguments.Start(save)) return Replaced(Native.chinwag_load(Handle, start, (nuint)save.Length, out var notes), notes);
        }
    }

    /// <summary>Moves the playthrough and its talks into a changed story, or one with other mods.</summary>
    /// <returns>Notes, as from <see cref="Load"/>.</returns>
    public IReadOnlyList<string> Reload(Story story)
    {
        using (Gate.Enter()) return Replaced(Native.chinwag_reload(Handle, Arguments.Open(story?.Handle, nameof(story)), out var notes), notes);
    }

    /// <summary>
    /// Goes on in another language. Each text comes from the closest of the languages that has it, or else
    /// from the script. Give mods' files after the game's.
    /// </summary>
    public void SetLanguage(string tag, params Language[] languages)
    {
        using var arguments = new Arguments();
        using (Gate.Enter())
        {
            Native.chinwag_set_language(Handle, Arguments.Name(tag, nameof(tag)), arguments.Languages(languages), (nuint)languages.Length).Check();
            Stamps.ForgetAll();
        }
    }

    /// <summary>This moment, to roll back to.</summary>
    public Snapshot TakeSnapshot()
    {
        SessionHandle copy;
        using (Gate.Enter()) Native.chinwag_snapshot(Handle, out copy).Check();
        return new Snapshot(copy);
    }

    /// <summary>Goes back to a snapshot, but stays in the present story and language.</summary>
    /// <returns>Notes, as from <see cref="Load"/>.</returns>
    public IReadOnlyList<string> RollBack(Snapshot snapshot)
    {
        SessionHandle earlier = Arguments.Open(snapshot?.Handle, nameof(snapshot));
        using (Gate.Enter())
        {
            lock (earlier) return Replaced(Native.chinwag_roll_back(Handle, earlier, out var notes), notes);
        }
    }

    /// <summary>Frees the playthrough. A bound query cannot do this.</summary>
    public void Dispose()
    {
        using (Gate.Enter())
        {
            if (Asking.IsBusy) throw new InvalidOperationException("the session cannot be disposed of while it is asking a query");
            Handle.Dispose();
        }
    }

    private string[] Replaced(Status status, RawTexts* notes)
    {
        status.Check();
        Stamps.ForgetAll();
        return Results.Take(notes);
    }
}

/// <summary>A session as it once was. It can be rolled back to any number of times.</summary>
public sealed class Snapshot : IDisposable
{
    internal Snapshot(SessionHandle handle) => Handle = handle;

    internal SessionHandle Handle { get; }

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();
}
