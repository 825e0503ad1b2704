using Chinwag.Interop;

namespace Chinwag;

/// <summary>A variable whose value is not the one that <see cref="Session.Changes"/> last gave.</summary>
public sealed class Change
{
    internal Change(RawChange raw) => (Name, Whose, Value) = (raw.Name.Read(), raw.Whose.ReadOptional(), raw.Value.Read());

    /// <summary>A global (<c>pence</c>), or a module's variable (<c>tib.shop.cost</c>).</summary>
    public string Name { get; }

    /// <summary>The npc or player whose value it is. If it is null, the value is that of everyone who has not been named in a change.</summary>
    public string? Whose { get; }

    /// <summary>Its kind is <see cref="ValueKind.None"/> if the story no longer has the variable.</summary>
    public Value Value { get; }
}
