using System.Reflection;

namespace Chinwag.Tests;

/// <summary>Misuse, and the parts of the API that the play-throughs leave out. Each public method is a test.</summary>
internal sealed class ApiTests(string built) : IDisposable
{
    private readonly Session session = new(Story.Load(File.ReadAllBytes($"{built}/forge.wagc")), 7);

    private enum Heat { Cold, Hot }

    private enum Tool { Saw, Awl, BenchVice }

    public static void RunAll(string built)
    {
        var tests = typeof(ApiTests).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
        foreach (MethodInfo test in tests)
        {
            using var fresh = new ApiTests(built);
            test.Invoke(fresh, null);
        }
        Console.WriteLine($"{tests.Length} passed, 0 failed");
    }

    void IDisposable.Dispose() => session.Dispose();

    public void AnOldEventKeepsItsTextButIsNotGivenAnothersDetails()
    {
        Talk talk = session.Start("forge");
        session.BindQuery("price", query => query.StandIn);
        Line first = (Line)talk.Next(), second = (Line)talk.Next();
        Equal("𝒲é open.", first.Text);
        Throws<InvalidOperationException>(() => _ = first.Id, "moved on");
        second.Keep();
        session.Dispose();
        Equal("nails", second.Id);
    }

    public void DetailsOutlastOtherTalksAndRefusedCalls()
    {
        Talk talk = session.Start("forge@fire");
        Equal("cold hot", string.Join(" ", ((Query)talk.Next()).Variants));
        talk.Answer("hot");
        talk.Next();
        var menu = (Menu)talk.Next();
        session.Start("yard", name: "bark").Next();
        Throws<RefusedException>(() => talk.Next(), "waiting for a choice");
        Equal("leave", menu.Choices[1].Id);
        session.Load(session.Save());
        Throws<InvalidOperationException>(() => _ = menu.Choices[0].Id, "moved on");
        Equal("buy", ((Menu)talk.Waiting!).Choices[0].Id);
    }

    public void MethodsAreBoundByName()
    {
        session.Bind(new Smithy());
        Talk talk = session.Start("forge@nails");
        Equal("Nails are 5.", talk.Next().ToString());
        Equal("The fire is hot.", talk.Next().ToString());
        talk.Stop();
        talk.Next();
        Equal(false, talk.IsOpen);
        session.Unbind("price");
        Equal("price(nails)", session.Start("forge@nails").Next().ToString());
    }

    public void ArgumentsAreConvertedAndACommandMayAnswer()
    {
        session.BindCommand("temper", (Heat heat, float hours, Value[] rest) => heat == Heat.Hot && hours == 2 && rest is [_, var last] && last == true);
        Equal("It is true.", session.Start("forge.quench").Next().ToString());
    }

    public void MethodsTakeAndGiveCollections()
    {
        var heard = new List<string>();
        session.Set("kit", Value.ListOf([Tool.BenchVice, Tool.Saw]));
        session.BindCommand("hang", (HashSet<Tool> tools, IReadOnlyList<int> hooks) =>
        {
            heard.Add($"{string.Join(" ", tools)} on {string.Join(" ", hooks)}");
            return tools.Reverse();
        });
        session.BindCommand("tally", (int[] counts) => heard.Add(string.Join("+", counts)));
        session.BindCommand("log", (Value[] things) => heard.Add(things.Single().ToString()));
        session.BindQuery("weights", (List<string> of) => new[] { of[0].Length, 0.5f });
        Equal("3 and 0.5", session.Start("rack.hang").Next().ToString());
        Equal("Saw BenchVice on 1 2 3|2+7|[bench_vice, saw]", string.Join("|", heard));
    }

    public void AListIsAValueLikeAnother()
    {
        string[] notes = ["a", ""];
        Value given = Value.ListOf(notes);
        notes[0] = "changed";
        session.Set("notes", given);
        Equal(Value.ListOf(["a", ""]), session.Get("notes"));
        Equal(given.GetHashCode(), session.Get("notes").GetHashCode());
        Equal(false, given == Value.ListOf(["", "a"]));
        Equal(Tool.Awl, session.Get("kit").AsArray<Tool>().Single());
        Equal(3, ((Query)session.Start("rack").Next()).Variants.Count);
        Value nothing = null;
        Equal(ValueKind.None, nothing.Kind);
    }

    public void AWrongCollectionIsNamed()
    {
        Throws<ArgumentException>(() => Value.ListOf(["a", null]), "null, as this does at index 1");
        Throws<ArgumentException>(() => Value.ListOf([session.Get("kit")]), "a list, as this does at index 0");
        Throws<ArgumentException>(() => Value.ListOf("saw"), "Char");
        Throws<InvalidCastException>(() => session.Get("kit").AsArray<int>(), "`awl` is Text");
        Throws<InvalidCastException>(() => session.Get("kit").AsArray<Heat>(), "no member for `awl`");
        Throws<InvalidCastException>(() => session.Get("iron").AsList(), "not List");
        Throws<ArgumentException>(() => session.BindQuery("tools", () => new List<Uri>()), "List");
        Throws<ArgumentException>(() => session.BindCommand("tally", (ISet<int> counts) => { }), "ISet");
        session.BindCommand("hang", (string tools, int[] hooks) => 1);
        Throws<ChinwagException>(() => session.Start("rack.hang").Next(), "argument 1 of `hang([awl], [1, 2, 3])`");
    }

    public void AMethodThatDoesNotFitIsNamed()
    {
        Throws<ArgumentException>(() => session.BindQuery("price", (Uri ware) => 1), "Uri");
        Throws<ArgumentException>(() => session.BindCommand("ring", (int times) => Task.CompletedTask), "Task");
        session.BindQuery("price", (int ware) => 1);
        Throws<ChinwagException>(() => session.Start("forge@nails", name: "a").Next(), "argument 1 of `price(nails)`");
        session.BindQuery("price", () => 1);
        Throws<ChinwagException>(() => session.Start("forge@nails", name: "b").Next(), "takes 0");
    }

    public void AnExceptionInAQueryLeavesItWaiting()
    {
        session.BindQuery("price", int (string ware) => throw new FormatException("no ledger"));
        Talk talk = session.Start("forge@nails");
        Throws<FormatException>(() => talk.Next(), "no ledger");
        Equal(true, talk.Waiting is Query);
        talk.Answer(9);
        Equal("Nails are 9.", talk.Next().ToString());
    }

    public void AQueryCannotUseItsSession()
    {
        Talk talk = session.Start("forge@nails");
        session.BindQuery("price", query =>
        {
            Throws<RefusedException>(() => talk.Next(), "asking a query");
            Throws<RefusedException>(() => session.Get("iron"), "asking a query");
            Throws<InvalidOperationException>(session.Dispose, "asking a query");
            GC.Collect();
            GC.WaitForPendingFinalizers();
            return 2;
        });
        Equal("Nails are 2.", talk.Next().ToString());
    }

    public void ACommandMayUseItsSessionAndCannotLoopForEver()
    {
        Talk talk = session.Start("forge.toll");
        session.BindCommand("ring", command => default);
        Throws<ChinwagException>(() => talk.Next(), "commands with no line");
        session.BindCommand("ring", (int times) => talk.Stop());
        Equal(true, talk.Next() is End);
    }

    public void ACommandThatChangesLanguageKeepsItsAnswer()
    {
        session.BindCommand("temper", command =>
        {
            session.SetLanguage("de");
            return true;
        });
        Equal("It is true.", session.Start("forge.quench").Next().ToString());
    }

    public void ACommandThatLoadsASaveGivesItsWaitingLine()
    {
        Talk talk = session.Start("forge");
        talk.Next();
        byte[] save = session.Save();
        talk.Stop();
        talk.Next();
        session.BindCommand("ring", (int times) => { session.Load(save); });
        Equal("open", (session.Start("forge.toll").Next() as Line)?.Id);
    }

    public void BadArgumentsAreRefused()
    {
        Throws<ArgumentNullException>(() => session.Get(null!), "name");
        Throws<ArgumentNullException>(() => session.Reload(null!), "story");
        Throws<ArgumentException>(() => session.Get("iron\0ore"), "NUL");
        Throws<ArgumentException>(() => session.Set("sign", "\ud800"), "");
        Throws<ArgumentException>(() => session.Set("sign", default), "value.type");
        Throws<ArgumentOutOfRangeException>(() => session.GetTalk().Choose(-1), "from 0");
        Throws<DamagedException>(() => Story.Load([]), "compiled file");
        Throws<InvalidCastException>(() => session.Get("iron").AsText(), "Int");
        session.SetBudget(10);
        Throws<ScriptFaultException>(() => session.Start("forge.spin").Next(), "forge.wag");
    }

    public void ValuesComeBackWhole()
    {
        foreach (var (name, value) in new (string, Value)[] { ("sign", ""), ("sign", "a\0𝒲"), ("iron", long.MinValue) })
        {
            session.Set(name, value);
            Equal(value, session.Get(name));
        }
        Equal("ash soot", string.Join(" ", session.Tags("marks")));
    }

    public void WhatIsDisposedOfCannotBeUsed()
    {
        Talk talk = session.Start("forge");
        var line = (Line)talk.Next();
        Story story = session.GetStory();
        story.Dispose();
        Throws<ObjectDisposedException>(() => session.Reload(story), "");
        session.Dispose();
        Throws<ObjectDisposedException>(() => talk.Next(), "");
        Throws<ObjectDisposedException>(() => session.Save(), "");
        Throws<ObjectDisposedException>(() => _ = line.Markup, "");
    }

    public void SpeakersAreNotMistakenForEachOther()
    {
        foreach (string npc in Enumerable.Range(0, 600).Select(turn => new string('é', turn % 300) + turn % 7))
        {
            Talk talk = session.Start("yard@greet", npc);
            var line = (Line)talk.Next();
            Equal((npc, $"I am {npc}."), (line.Speaker, line.Text));
            talk.Next();
        }
    }

    public void ThreadsTakeTurns()
    {
        Parallel.For(0, 400, turn =>
        {
            Talk talk = session.Start("yard", name: $"bark {turn}");
            Equal("wheel", ((Line)talk.Next()).Id);
            Equal(true, talk.Next() is End);
        });
    }

    public void LooseModulesLinkAndOutliveTheirPackages()
    {
        Story story;
        using (Package game = Package.Load(File.ReadAllBytes($"{built}/modules/forge.wagc")))
        using (Package more = Package.Load(File.ReadAllBytes($"{built}/modules/yard.wagc")))
        using (Language german = Language.Load(File.ReadAllBytes($"{built}/ferry.de.wagl")))
        {
            Equal(("yard", "de"), (more.Modules.Single(), german.Tag));
            game.Merge(more);
            story = Story.Link(game).InLanguage("de-AT", german);
        }
        Equal(("forge yard", "de-AT", null), (string.Join(" ", story.Modules), story.LanguageTag, story.DefaultStart));
    }

    private static void Equal<T>(T expected, T found)
    {
        if (!Equals(expected, found)) throw new InvalidDataException($"expected {expected}, found {found}");
    }

    private static void Throws<T>(Action action, string words) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown) when (thrown.Message.Contains(words))
        {
            return;
        }
        throw new InvalidDataException($"no {typeof(T).Name} was thrown");
    }

    private class Shop
    {
        [Query]
        private int Price(string ware) => ware.Length;
    }

    private sealed class Smithy : Shop
    {
        [Query("heat")]
        public static Heat Fire() => Heat.Hot;
    }
}
