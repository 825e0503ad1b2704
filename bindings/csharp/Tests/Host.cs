using System.Globalization;
using static Chinwag.Tests.Transcript;

namespace Chinwag.Tests;

/// <summary>The conformance host for C#. See bindings/conformance/README.md.</summary>
internal sealed class Host(string built, string saveTo, string loadFrom)
{
    private readonly List<string[]> bound = [];
    private Session? current;
    private Snapshot? snapshot;

    private Session Session => current ?? throw new InvalidOperationException("a play-through starts with `new`");

    public void Play(string play)
    {
        foreach (string row in File.ReadLines(play).Where(row => row.StartsWith("> ", StringComparison.Ordinal)))
        {
            Console.WriteLine(row);
            try
            {
                Step(row[2..].Split(' '));
            }
            catch (ChinwagException error)
            {
                Console.WriteLine($"{(error is ScriptFaultException ? "fault" : "error")} {error.Message}");
            }
        }
    }

    private static int Number(string word) => int.Parse(word, CultureInfo.InvariantCulture);

    private static void Show(Value value) => Console.WriteLine($"value {Spell(value)}");

    private void Step(string[] words)
    {
        Talk Talk() => Session.GetTalk(words[1]);
        string[] After(int count) => words.Skip(count).ToArray();
        switch (words[0])
        {
            case "new":
                current = new Session(LoadStory(words[2], After(3)), ulong.Parse(words[1], CultureInfo.InvariantCulture));
                bound.ForEach(Bind);
                break;
            case "start": Session.Start(words[2], words[3], words[4], name: words[1]); break;
            case "next": Print(Talk().Next()); break;
            case "choose": Talk().Choose(Number(words[2])); break;
            case "answer": Talk().Answer(Parse(words[2])); break;
            case "stop": Talk().Stop(); break;
            case "waiting": Print(Talk().Waiting); break;
            case "talks": Print("talk", Session.Talks.Select(talk => talk.Name)); break;
            case "upcoming": Print("voice", Talk().Upcoming(Number(words[2])).Select(line => line.Voice)); break;
            case "bind": bound.Add(words); Bind(words); break;

            case "get": Show(Session.Get(words[1])); break;
            case "set": Session.Set(words[1], Parse(words[2])); break;
            case "get-for": Show(Session.Get(words[3], words[1], words[2])); break;
            case "set-for": Session.Set(words[3], Parse(words[4]), words[1], words[2]); break;
            case "get-in": Show(Talk().Get(words[2])); break;
            case "set-in": Talk().Set(words[2], Parse(words[3])); break;
            case "has-tag": Show(Session.HasTag(words[1], words[2])); break;
            case "set-tag": Session.SetTag(words[1], words[2], words[3] == "true"); break;
            case "changes": Print("changed", Session.Changes().Select(it => $"{it.Name} {it.Whose ?? "-"} {Spell(it.Value)}")); break;
            case "variables": Print("variable", Session.Variables()); break;

            case "modules": Print("module", Session.GetStory().Modules); break;
            case "issues": Print("issue", Session.GetStory().Issues.Select(issue => issue.Message)); break;
            case "data": Print("  data", Session.GetStory().Data(words[1])); break;
            case "character": Print("  data", Session.GetStory().CharacterData(words[1])); break;

            case "save": File.WriteAllBytes(Path.Combine(saveTo, words[1]), Session.Save()); break;
            case "load": Print("note", Session.Load(File.ReadAllBytes(Path.Combine(loadFrom, words[1])))); break;
            case "load-built": Print("note", Session.Load(Read(words[1]))); break;
            case "reload": Print("note", Session.Reload(LoadStory(words[1], After(2)))); break;
            case "language": Session.SetLanguage(words[1], Array.ConvertAll(After(2), LoadLanguage)); break;
            case "snapshot": snapshot = Session.TakeSnapshot(); break;
            case "rollback": Print("note", Session.RollBack(snapshot!)); break;
            default: throw new ArgumentException($"`{words[0]}` is no step");
        }
    }

    private void Bind(string[] words) => Session.BindQuery(words[1], query =>
    {
        Print("asked", query);
        return Parse(words[2]);
    });

    private byte[] Read(string name) => File.ReadAllBytes(Path.Combine(built, name));

    private Story LoadStory(string game, string[] mods) => mods.Length == 0
        ? Story.Load(Read($"{game}.wagc"))
        : Story.Link(Package.Load(Read($"{game}.wagc")), Array.ConvertAll(mods, name => new Mod(name, Package.Load(Read($"{name}.wagc")))));

    private Language LoadLanguage(string word)
    {
        string[] parts = word.Split(':');
        return Language.Load(Read(parts[0]), parts.ElementAtOrDefault(1));
    }
}
