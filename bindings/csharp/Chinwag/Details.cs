using Chinwag.Interop;

namespace Chinwag;

/// <summary>Which delivery an event was. The default is that of a query asked on the spot.</summary>
internal readonly struct Origin(Talk talk, long stamp)
{
    public Details Fetch(int? choice = null) =>
        talk?.Details(stamp, choice) ?? throw new InvalidOperationException("a query that is asked on the spot has no details");
}

/// <summary>The part of an event that is copied only if the game asks.</summary>
internal sealed unsafe class Details(RawDetails raw)
{
    public string Id { get; } = raw.Id.Read();
    public string Module { get; } = raw.Module.Read();
    public string Voice { get; } = raw.Voice.Read();
    public Dictionary<string, Value> Data { get; } = raw.Data.Read();
    public Markup[] Markup { get; } = Results.List(raw.Markup, raw.MarkupCount, tag => new Markup(tag));
    public string[] Variants { get; } = raw.Variants.Read();
    public Value Item { get; } = raw.Item.Read();
    public bool Continues { get; } = raw.Continues != 0;
}

/// <summary>A tag in a text, such as <c>&lt;wave speed=2&gt;</c>. Its range counts <c>char</c>s, as <c>Substring</c> does.</summary>
public sealed class Markup
{
    internal Markup(RawMarkup raw)
    {
        (Name, Start, Length) = (raw.Name.Read(), (int)raw.Start, (int)(raw.End - raw.Start));
        (Value, Attributes) = (raw.Value.Read(), raw.Attributes.Read());
    }

    /// <summary>The tag's name.</summary>
    public string Name { get; }

    /// <summary>Where it opens.</summary>
    public int Start { get; }

    /// <summary>How much it covers: nothing, if it closes itself.</summary>
    public int Length { get; }

    /// <summary>The value straight after the name, or else one of kind <see cref="ValueKind.None"/>.</summary>
    public Value Value { get; }

    /// <summary>Its <c>key=value</c> pairs.</summary>
    public IReadOnlyDictionary<string, Value> Attributes { get; }
}

/// <summary>A line that may be delivered soon.</summary>
public sealed class UpcomingLine
{
    internal UpcomingLine(RawUpcomingLine raw) =>
        (Voice, Character, Text, Distance) = (raw.Voice.Read(), raw.Character.ReadOptional(), raw.Text.Read(), (int)raw.Distance);

    /// <inheritdoc cref="Line.Voice"/>
    public string Voice { get; }

    /// <inheritdoc cref="Line.Character"/>
    public string? Character { get; }

    /// <inheritdoc cref="IPassage.Text"/>
    public string Text { get; }

    /// <summary>1 for a line that may be the very next.</summary>
    public int Distance { get; }
}
