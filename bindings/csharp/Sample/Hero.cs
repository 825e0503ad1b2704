using Chinwag;

namespace Sample;

/// <summary>The player's state. The marked methods are all that the script can see of it.</summary>
internal sealed class Hero(Quest[] quests)
{
    private readonly HashSet<string> taken = [], done = [], bag = [], searched = [];

    public int Coins { get; private set; }

    public void Search(Place place)
    {
        bool isNew = searched.Add(place.Name);
        if (isNew) bag.Add(place.Holds);
        Console.WriteLine(isNew ? $"[You find a {place.Holds}.]" : "[There is nothing more here.]");
    }

    [Query]
    private bool QuestTaken(string id) => taken.Contains(id);

    [Query]
    private bool QuestReady(string id) => bag.Contains(Find(id).Wants);

    [Query]
    private bool QuestDone(string id) => done.Contains(id);

    [Command]
    private void TakeQuest(string id)
    {
        taken.Add(id);
        Console.WriteLine($"[New quest: {Find(id).Title}]");
    }

    [Command]
    private int FinishQuest(string id)
    {
        Quest quest = Find(id);
        bag.Remove(quest.Wants);
        done.Add(id);
        Coins += quest.Reward;
        Console.WriteLine($"[Quest complete: {quest.Title}]");
        return quest.Reward;
    }

    private Quest Find(string id) => quests.Single(quest => quest.Id == id);
}
