using System.Text.Json;

namespace Sample;

internal sealed record Npc(string Name, string Doing, string Talk);

internal sealed record Place(string Name, string Holds);

internal sealed record Quest(string Id, string Title, string Wants, int Reward);

/// <summary>The game's own content, which knows nothing of dialogue but where each NPC's talk starts.</summary>
internal sealed record Village(Npc[] Npcs, Place[] Places, Quest[] Quests)
{
    private static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web);

    public static Village Load(string path) =>
        JsonSerializer.Deserialize<Village>(File.ReadAllText(path), Options) ?? throw new JsonException($"{path} is null");
}
