using System.Globalization;
using static System.Console;

namespace Chinwag.Tests;

/// <summary>How a transcript spells values and events.</summary>
internal static class Transcript
{
    public static Value Parse(string word) => word[0] switch
    {
        'b' => (Value)(word == "b:true"),
        'i' => long.Parse(word[2..], CultureInfo.InvariantCulture),
        'f' => double.Parse(word[2..], CultureInfo.InvariantCulture),
        'l' => Value.ListOf(word[3..^1].Split(',', StringSplitOptions.RemoveEmptyEntries).Select(Parse)),
        _ => word[2..],
    };

    public static string Spell(Value value) => value.Kind switch
    {
        ValueKind.Bool => $"b:{value}",
        ValueKind.Int => $"i:{value}",
        ValueKind.Float => $"f:{value.AsFloat():F3}",
        ValueKind.Text => $"t:{value}",
        ValueKind.List => $"l:[{string.Join(",", value.AsList().Select(Spell))}]",
        _ => "-",
    };

    public static void Print(string label, IReadOnlyDictionary<string, Value> pairs) =>
        Print(label, pairs.Select(pair => $"{pair.Key} {Spell(pair.Value)}"));

    public static void Print(string label, IEnumerable<string> texts)
    {
        foreach (string text in texts) WriteLine($"{label} {text}");
    }

    public static void Print(string label, Call call)
    {
        WriteLine($"{label} {call.Name} -> {call.Returns ?? "-"}");
        Print("  arg", call.Args.Select(Spell));
        if (call.StandIn.Kind != ValueKind.None) WriteLine($"  stand-in {Spell(call.StandIn)}");
    }

    public static void Print(TalkEvent? next)
    {
        switch (next)
        {
            case Line line:
                WriteLine($"line {line.Speaker ?? "-"}|{line.Character ?? "-"}\n  voice {line.Voice}");
                if (line.Continues) WriteLine("  continues");
                PrintPassage(line);
                break;
            case Menu menu:
                WriteLine("menu");
                Print("  data", menu.Data);
                foreach (Choice choice in menu.Choices)
                {
                    WriteLine(choice.Enabled ? "choice enabled" : "choice disabled");
                    PrintPassage(choice);
                    if (choice.Item.Kind != ValueKind.None) WriteLine($"  item {Spell(choice.Item)}");
                }
                break;
            case Call call: Print(call is Query ? "query" : "command", call); break;
            case End end: WriteLine($"end {end.Outcome ?? "-"}"); break;
            default: WriteLine("nothing"); break;
        }
    }

    private static void PrintPassage(IPassage passage)
    {
        WriteLine($"  text {passage.Module}@{passage.Id} {passage.Text}");
        Print("  data", passage.Data);
        foreach (Markup tag in passage.Markup)
        {
            WriteLine($"  tag {tag.Name} {Spell(tag.Value)} {passage.Text[..tag.Start]}[{passage.Text.Substring(tag.Start, tag.Length)}]");
            Print("  attribute", tag.Attributes);
        }
    }
}
