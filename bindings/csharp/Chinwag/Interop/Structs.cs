using System.Text;

// The native library fills these in.
#pragma warning disable CS0649

namespace Chinwag.Interop;

// Each mirrors the struct of chinwag.h that has `Chinwag` in place of `Raw`; the tests compare them.
// A bool is a byte, so that none needs marshalling.

internal unsafe struct RawText
{
    public byte* Ptr;
    public nuint Len;

    public readonly string Read() => Len == 0 ? "" : Encoding.UTF8.GetString(Ptr, checked((int)Len));

    public readonly string? ReadOptional() => Ptr == null ? null : Read();

    public readonly bool Is(RawText other) => Ptr == other.Ptr && Len == other.Len;
}

internal unsafe struct RawValue
{
    public ValueKind Type;
    public byte Boolean;
    public long Integer;
    public double Real;
    public RawText Text;

    public readonly Value Read() => Type switch
    {
        ValueKind.Bool => Boolean != 0,
        ValueKind.Int => Integer,
        ValueKind.Float => Real,
        ValueKind.Text => Text.Read(),
        ValueKind.List => new Value(Results.List((RawValue*)Text.Ptr, (nuint)Integer, item => item.Read())),
        _ => default(Value),
    };
}

internal unsafe struct RawTexts
{
    public RawText* Items;
    public nuint Count;

    public readonly string[] Read() => Results.List(Items, Count, text => text.Read());
}

internal struct RawPair
{
    public RawText Name;
    public RawValue Value;
}

internal unsafe struct RawPairs
{
    public RawPair* Items;
    public nuint Count;

    public readonly Dictionary<string, Value> Read()
    {
        var pairs = new Dictionary<string, Value>();
        for (nuint i = 0; i < Count; i++) pairs[Items[i].Name.Read()] = Items[i].Value.Read();
        return pairs;
    }
}

internal struct RawChange
{
    public RawText Name, Whose;
    public RawValue Value;
}

internal unsafe struct RawChanges
{
    public RawChange* Items;
    public nuint Count;
}

internal unsafe struct RawBytes
{
    public byte* Ptr;
    public nuint Len;

    public readonly byte[] Read() => new ReadOnlySpan<byte>(Ptr, checked((int)Len)).ToArray();
}

internal struct RawChoice
{
    public RawText Text;
    public byte Enabled;
}

internal unsafe struct RawCall
{
    public RawText Name, Returns;
    public RawValue* Args;
    public nuint ArgCount;
    public RawValue StandIn;
}

internal enum Kind { Nothing, Line, Menu, Command, Query, End }

internal unsafe struct RawEvent
{
    public Kind Kind;
    public RawText Text, Speaker, Character;
    public RawChoice* Choices;
    public nuint ChoiceCount;
    public RawCall* Call;
}

internal struct RawMarkup
{
    public RawText Name;
    public nuint Start, End;
    public RawValue Value;
    public RawPairs Attributes;
}

internal unsafe struct RawDetails
{
    public RawText Id, Module, Voice;
    public RawPairs Data;
    public RawMarkup* Markup;
    public nuint MarkupCount;
    public RawTexts Variants;
    public RawValue Item;
    public byte Continues;
}

internal struct RawUpcomingLine
{
    public RawText Voice, Character, Text;
    public nuint Distance;
}

internal unsafe struct RawUpcoming
{
    public RawUpcomingLine* Items;
    public nuint Count;
}

internal struct RawIssue
{
    public RawText Message, Module;
    public byte IsError;
}

internal unsafe struct RawStoryInfo
{
    public RawTexts Modules;
    public RawText DefaultStart, Language;
    public RawIssue* Issues;
    public nuint IssueCount;
}

internal unsafe struct RawMod
{
    public byte* Name;
    public IntPtr Package;
}

internal unsafe struct RawScope
{
    public byte* Talk, Npc, Player;
}
