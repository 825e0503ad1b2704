using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Chinwag;

namespace Bench;

/// <summary>The C# package, on the <c>load</c> and <c>play</c> jobs of driver/.</summary>
internal static class Program
{
    private const int ResumedSteps = 1000, Repeats = 51, ProcessClock = 2;

    // AggressiveOptimization: the checksum is compiled as well as it is in the other drivers.
    private const MethodImplOptions Optimized = (MethodImplOptions)512;

    private static uint checksum = 0x811C9DC5, policy = 1;

    private static void Main(string[] args)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Console.WriteLine(args switch
        {
            [_, "load", var built] => $"{{\"load\":{Timed(() => Advance(Start(built).GetTalk(), 1))}}}",
            [_, "play", var built, var steps] => Play(Start(built), int.Parse(steps, CultureInfo.InvariantCulture)),
            _ => throw new ArgumentException("no such job; see bench/README.md"),
        });
    }

    private static Session Start(string built)
    {
        var session = new Session(Story.Load(File.ReadAllBytes(built)), 1);
        session.Start("story");
        return session;
    }

    private static string Play(Session session, int steps)
    {
        Talk talk = session.GetTalk();
        double rate = steps / Timed(() => Advance(talk, steps));
        uint played = checksum;
        byte[] bytes = session.Save();
        double save = Median(() => session.Save()), restore = Median(() => session.Load(bytes));
        Advance(talk, ResumedSteps);
        return $"{{\"play\":{rate},\"checksum\":\"{played:x8}\",\"save\":{save},\"restore\":{restore},\"resumed\":\"{checksum:x8}\"}}";
    }

    [MethodImpl(Optimized)]
    private static void Advance(Talk talk, int steps)
    {
        for (int step = 0; step < steps; step++)
        {
            TalkEvent next = talk.Next();
            if (next is Line line)
            {
                Read(line.Speaker ?? "", 0x1F);
                Read(line.Text, '\n');
                continue;
            }
            IReadOnlyList<Choice> choices = ((Menu)next).Choices;
            for (int i = 0; i < choices.Count; i++) Read(choices[i].Text, 0x1E);
            policy = policy * 1664525 + 1013904223;
            uint index = (policy >> 16) % (uint)choices.Count;
            Read("", index);
            talk.Choose((int)index);
        }
    }

    // The story is ASCII, so a char is a byte.
    [MethodImpl(Optimized)]
    private static void Read(string text, uint end)
    {
        uint sum = checksum;
        foreach (char letter in text) sum = (sum ^ letter) * 0x01000193;
        checksum = (sum ^ end) * 0x01000193;
    }

    private static double Median(Action work) =>
        Enumerable.Range(0, Repeats).Select(_ => Timed(work)).OrderBy(seconds => seconds).ElementAt(Repeats / 2);

    /// <summary>CPU seconds on all threads, so the compiler and the collector count.</summary>
    private static double Timed(Action work)
    {
        _ = clock_gettime(ProcessClock, out Moment began);
        work();
        _ = clock_gettime(ProcessClock, out Moment ended);
        return ended.Seconds - began.Seconds + (ended.Nanoseconds - began.Nanoseconds) * 1e-9;
    }

    [DllImport("libc")]
    private static extern int clock_gettime(int clock, out Moment now);

    [StructLayout(LayoutKind.Sequential)]
    private struct Moment
    {
        public long Seconds, Nanoseconds;
    }
}
