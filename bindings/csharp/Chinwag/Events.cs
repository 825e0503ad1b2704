using System.Runtime.CompilerServices;
using Chinwag.Interop;

namespace Chinwag;

/// <summary>
/// A <see cref="Line"/>, <see cref="Menu"/>, <see cref="Command"/>, <see cref="Query"/> or <see cref="End"/>.
/// Ids, voice keys, data, markup, items, variants and <see cref="Line.Continues"/> are fetched when one is first read. That must be before the
/// talk moves on, or else after <see cref="Keep"/>. All else can be read at any time.
/// </summary>
public abstract class TalkEvent
{
    private Details? details;

    private protected TalkEvent(Origin origin) => Origin = origin;

    internal Origin Origin { get; }

    private protected Details Details => details ??= Origin.Fetch();

    /// <summary>Fetches the rest of the event now, for a game that will read it after the talk has moved on.</summary>
    public virtual void Keep() => _ = Details;
}

/// <summary>What a line and a choice have in common.</summary>
public interface IPassage
{
    /// <summary>The text, with values filled in and markup removed.</summary>
    string Text { get; }

    /// <summary>The statement's id, which is unique within <see cref="Module"/>.</summary>
    string Id { get; }

    /// <summary>The module in which the statement is written.</summary>
    string Module { get; }

    /// <summary>The statement's <c>[#key: value]</c> attributes.</summary>
    IReadOnlyDictionary<string, Value> Data { get; }

    /// <summary>The tags, in the order in which they open.</summary>
    IReadOnlyList<Markup> Markup { get; }
}

/// <summary>Something that is said or narrated. Show it, then call <see cref="Talk.Next"/>.</summary>
public sealed class Line : TalkEvent, IPassage
{
    [MethodImpl(Hot.Path)]
    internal Line(Origin origin, in RawEvent raw, Decoder decoder) : base(origin)
    {
        Text = decoder.Text(raw.Text);
        Speaker = decoder.Name(raw.Speaker);
        Character = raw.Character.Is(raw.Speaker) ? Speaker : decoder.Name(raw.Character);
    }

    /// <summary>The name to show, or null for narration.</summary>
    public string? Speaker { get; }

    /// <summary>Who is speaking, as the script or the game names them. Use it to find a portrait.</summary>
    public string? Character { get; }

    /// <summary>The key of the line's recording.</summary>
    public string Voice => Details.Voice;

    /// <summary>Whether to add it to the line that was said last: it is a piece, or that line runs on.</summary>
    public bool Continues => Details.Continues;

    /// <inheritdoc/>
    public string Text { get; }

    /// <inheritdoc/>
    public string Id => Details.Id;

    /// <inheritdoc/>
    public string Module => Details.Module;

    /// <inheritdoc/>
    public IReadOnlyDictionary<string, Value> Data => Details.Data;

    /// <inheritdoc/>
    public IReadOnlyList<Markup> Markup => Details.Markup;

    /// <inheritdoc/>
    public override string ToString() => Text;
}

/// <summary>Choices, of which at least one is enabled. Show them, then call <see cref="Talk.Choose"/>.</summary>
public sealed class Menu : TalkEvent
{
    [MethodImpl(Hot.Path)]
    internal unsafe Menu(Origin origin, in RawEvent raw, Decoder decoder) : base(origin)
    {
        var choices = new Choice[raw.ChoiceCount];
        for (int i = 0; i < choices.Length; i++)
        {
            choices[i] = new Choice(this, i, decoder.Text(raw.Choices[i].Text), raw.Choices[i].Enabled != 0);
        }
        Choices = choices;
    }

    /// <summary>The choices in order, disabled ones included.</summary>
    public IReadOnlyList<Choice> Choices { get; }

    /// <summary>The <c>[#key: value]</c> attributes of the <c>menu</c> line.</summary>
    public IReadOnlyDictionary<string, Value> Data => Details.Data;

    /// <inheritdoc/>
    public override void Keep()
    {
        base.Keep();
        foreach (Choice choice in Choices) _ = choice.Details;
    }
}

/// <summary>One entry of a menu.</summary>
public sealed class Choice : IPassage
{
    private readonly Menu menu;
    private Details? details;

    [MethodImpl(Hot.Path)]
    internal Choice(Menu menu, int index, string text, bool enabled) =>
        (this.menu, Index, Text, Enabled) = (menu, index, text, enabled);

    /// <summary>What to give <see cref="Talk.Choose"/>.</summary>
    public int Index { get; }

    /// <summary>False if it is to be shown, but cannot be picked.</summary>
    public bool Enabled { get; }

    /// <summary>What it stands for if it has <c>[for]</c>, or else a value of kind <see cref="ValueKind.None"/>.</summary>
    public Value Item => Details.Item;

    internal Details Details => details ??= menu.Origin.Fetch(Index);

    /// <inheritdoc/>
    public string Text { get; }

    /// <inheritdoc/>
    public string Id => Details.Id;

    /// <inheritdoc/>
    public string Module => Details.Module;

    /// <inheritdoc/>
    public IReadOnlyDictionary<string, Value> Data => Details.Data;

    /// <inheritdoc/>
    public IReadOnlyList<Markup> Markup => Details.Markup;

    /// <inheritdoc/>
    public override string ToString() => Text;
}

/// <summary>A command or query for the game.</summary>
public abstract class Call : TalkEvent
{
    private protected unsafe Call(Origin origin, RawCall* raw) : base(origin)
    {
        (Name, Returns, StandIn) = (raw->Name.Read(), raw->Returns.ReadOptional(), raw->StandIn.Read());
        Args = Results.List(raw->Args, raw->ArgCount, arg => arg.Read());
    }

    /// <summary>The name under which the script declares it.</summary>
    public string Name { get; }

    /// <summary>The arguments, in order.</summary>
    public IReadOnlyList<Value> Args { get; }

    /// <summary>The type of the answer, such as <c>int</c> or <c>list of text</c>, or null if none is needed.</summary>
    public string? Returns { get; }

    /// <summary>The answer that the script suggests when no game is attached, or else one of kind <see cref="ValueKind.None"/>.</summary>
    public Value StandIn { get; }

    /// <summary>If the answer is an enum, or a set or list of one, the texts that it may hold. A bound query cannot read this.</summary>
    public IReadOnlyList<string> Variants => Details.Variants;

    /// <inheritdoc/>
    public override string ToString() => $"{Name}({string.Join(", ", Args)})";
}

/// <summary>Carry it out. If it <see cref="Call.Returns"/> something, give that to <see cref="Talk.Answer"/>.</summary>
public sealed class Command : Call
{
    internal unsafe Command(Origin origin, RawCall* raw) : base(origin, raw) { }
}

/// <summary>Look it up, change nothing, and call <see cref="Talk.Answer"/>.</summary>
public sealed class Query : Call
{
    internal unsafe Query(Origin origin, RawCall* raw) : base(origin, raw) { }
}

/// <summary>The talk is over.</summary>
public sealed class End : TalkEvent
{
    internal End(string? outcome) : base(default) => Outcome = outcome;

    /// <summary>The outcome that the script's <c>end</c> named, if any.</summary>
    public string? Outcome { get; }

    /// <inheritdoc/>
    public override void Keep() { }
}
