using Chinwag;
using Sample;

if (args is not [var storyPath])
{
    Console.Error.WriteLine("usage: Sample STORY.wagc");
    return 2;
}

var village = Village.Load(Path.Combine(AppContext.BaseDirectory, "village.json"));
var hero = new Hero(village.Quests);
using var story = Story.Load(File.ReadAllBytes(storyPath));
using var session = new Session(story, (ulong)Random.Shared.NextInt64());
session.Bind(hero);

(string Text, Action Do)[] actions =
[
    .. village.Npcs.Select(npc => ($"Talk to {npc.Name}, {npc.Doing}.", (Action)(() => TalkTo(npc)))),
    .. village.Places.Select(place => ($"Search {place.Name}.", (Action)(() => hero.Search(place)))),
];
while (true)
{
    Console.WriteLine($"\nThe village green. You have {hero.Coins} coins.");
    if (Pick([.. actions.Select(action => (action.Text, true))]) is not int picked) return 0;
    actions[picked].Do();
}

void TalkTo(Npc npc)
{
    Talk talk = session.Start(npc.Talk, npc.Name);
    for (TalkEvent next = talk.Next(); next is not End; next = talk.Next())
    {
        if (next is Line line) Console.WriteLine(line.Speaker is null ? line.Text : $"{line.Speaker}: {line.Text}");
        else if (next is not Menu menu) throw new InvalidOperationException($"no method is bound to {next}");
        else if (Pick([.. menu.Choices.Select(choice => (choice.Text, choice.Enabled))]) is int index) talk.Choose(index);
        else talk.Stop();
    }
}

// Null if the player leaves.
static int? Pick((string Text, bool Enabled)[] options)
{
    for (int i = 0; i < options.Length; i++) Console.WriteLine($"  {(options[i].Enabled ? $"{i + 1}." : "--")} {options[i].Text}");
    while (true)
    {
        Console.Write("Number, or q to leave> ");
        string typed = Console.ReadLine()?.Trim() ?? "q";
        if (Console.IsInputRedirected) Console.WriteLine(typed);
        if (typed is "q" or "Q") return null;
        if (int.TryParse(typed, out int number) && options.ElementAtOrDefault(number - 1).Enabled) return number - 1;
    }
}
