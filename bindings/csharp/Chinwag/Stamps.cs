using System.Runtime.CompilerServices;
using Chinwag.Interop;

namespace Chinwag;

/// <summary>Numbers each talk's latest event, so that an older one cannot be given its details.</summary>
internal sealed class Stamps
{
    private readonly Dictionary<string, long> others = [];
    // The talk that moved last is kept apart, since it is nearly always the next to move.
    private string? lastTalk;
    private long last;

    [MethodImpl(Hot.Path)]
    public long Renew(string talk)
    {
        if (ReferenceEquals(talk, lastTalk)) return ++last;
        if (lastTalk is not null) others[lastTalk] = last;
        lastTalk = talk;
        return ++last;
    }

    public long CurrentOrNew(string talk) => Current(talk) ?? Renew(talk);

    public bool IsCurrent(string talk, long stamp) => Current(talk) == stamp;

    public void Forget(string talk)
    {
        others.Remove(talk);
        if (talk == lastTalk) lastTalk = null;
    }

    public void ForgetAll()
    {
        others.Clear();
        lastTalk = null;
    }

    private long? Current(string talk) => talk == lastTalk ? last : others.TryGetValue(talk, out long stamp) ? stamp : null;
}
