using Chinwag.Interop;

namespace Chinwag;

public sealed unsafe partial class Session
{
    /// <summary>
    /// The value of a global (<c>pence</c>), or of a module's variable (<c>tib.shop.cost</c>).
    /// Name the cast for one that is <c>per npc</c> or <c>per player</c>.
    /// </summary>
    public Value Get(string name, string? npc = null, string? player = null) => Get(name, null, npc, player);

    /// <summary>Changes a variable. The value must fit its type.</summary>
    public void Set(string name, Value value, string? npc = null, string? player = null) => Set(name, value, null, npc, player);

    /// <summary>Every <c>global</c> and <c>var</c>, with its value.</summary>
    public IReadOnlyDictionary<string, Value> Variables(string? npc = null, string? player = null) => Variables(null, npc, player);

    /// <summary>
    /// The variables that have changed since the last call, by any cause: a script, the game, a load, a reload or a rollback.
    /// The first call gives them all. Those that are <c>per talk</c> are left out. Its cost follows the number that were written.
    /// </summary>
    public IReadOnlyList<Change> Changes()
    {
        RawChanges* changes;
        using (Gate.Enter()) Native.chinwag_changes(Handle, out changes).Check();
        return Results.Take(changes, it => Results.List(it.Items, it.Count, change => new Change(change)));
    }

    /// <summary>The tags in a variable of type <c>tags</c>, sorted and in lower case.</summary>
    public IReadOnlyList<string> Tags(string name)
    {
        RawTexts* tags;
        using (Gate.Enter()) Native.chinwag_tags(Handle, Arguments.Name(name, nameof(name)), out tags).Check();
        return Results.Take(tags);
    }

    /// <summary>Whether a variable of type <c>tags</c> holds a tag, in any letter case.</summary>
    public bool HasTag(string name, string tag)
    {
        byte isSet;
        using (Gate.Enter()) Native.chinwag_has_tag(Handle, Arguments.Name(name, nameof(name)), Arguments.Name(tag, nameof(tag)), out isSet).Check();
        return isSet != 0;
    }

    /// <summary>Sets or clears a tag, in any letter case.</summary>
    public void SetTag(string name, string tag, bool isSet = true)
    {
        byte flag = isSet ? (byte)1 : (byte)0;
        using (Gate.Enter()) Native.chinwag_set_tag(Handle, Arguments.Name(name, nameof(name)), Arguments.Name(tag, nameof(tag)), flag).Check();
    }

    internal Value Get(string name, string? talk, string? npc, string? player)
    {
        using var arguments = new Arguments();
        RawScope scope = arguments.Scope(talk, npc, player);
        using (Gate.Enter())
        {
            Native.chinwag_get(Handle, Arguments.Name(name, nameof(name)), &scope, out RawValue value).Check();
            return value.Read();
        }
    }

    internal void Set(string name, Value value, string? talk, string? npc, string? player)
    {
        using var arguments = new Arguments();
        RawScope scope = arguments.Scope(talk, npc, player);
        RawValue raw = arguments.Value(value);
        using (Gate.Enter()) Native.chinwag_set(Handle, Arguments.Name(name, nameof(name)), &scope, &raw).Check();
    }

    internal Dictionary<string, Value> Variables(string? talk, string? npc, string? player)
    {
        using var arguments = new Arguments();
        RawScope scope = arguments.Scope(talk, npc, player);
        RawPairs* variables;
        using (Gate.Enter()) Native.chinwag_variables(Handle, &scope, out variables).Check();
        return Results.Take(variables);
    }
}
