using System.Runtime.CompilerServices;
using Chinwag.Interop;

namespace Chinwag;

/// <summary>
/// The conversation that a session holds under one name. It stays good across a load, reload or rollback.
/// Nothing happens in it until <see cref="Next"/> is called.
/// </summary>
public sealed unsafe class Talk
{
    // The runtime's budget starts afresh at each command, so it cannot stop a loop of bound ones.
    private const int MostCommandsInARow = 100_000;

    private readonly Session session;
    // As a local, Mono would clear it at every event.
    private RawEvent raw;

    internal Talk(Session session, string name) =>
        (this.session, Name, NativeName) = (session, name, Arguments.Name(name, nameof(name)));

    /// <summary>The name that it was started under.</summary>
    public string Name { get; }

    /// <summary>Whether it has been started, and has not yet delivered its end or a fault.</summary>
    public bool IsOpen => session.Talks.Any(talk => talk.Name == Name);

    /// <summary>
    /// The event to show again after a load, reload, rollback or change of language.
    /// If it is null, go on with <see cref="Next"/>.
    /// </summary>
    public TalkEvent? Waiting
    {
        get
        {
            using (session.Gate.Enter())
            {
                fixed (RawEvent* waiting = &raw) Native.chinwag_waiting(session.Handle, NativeName, waiting).Check();
                return raw.Kind == Kind.Nothing ? null : Read(session.Stamps.CurrentOrNew(Name));
            }
        }
    }

    internal byte[] NativeName { get; }

    /// <summary>
    /// Plays on to the next event, calling bound queries and commands on the way. If one of those throws,
    /// so does this, and a call that needs an answer is left <see cref="Waiting"/>.
    /// </summary>
    [MethodImpl(Hot.Path)]
    public TalkEvent Next()
    {
        using (session.Gate.Enter())
        {
            for (int carriedOut = 0; carriedOut < MostCommandsInARow; carriedOut++)
            {
                TalkEvent next = Step(out long stamp);
                if (next is not Command command || !session.Commands.TryGetValue(command.Name, out var handler)) return next;
                Value answer = handler(command);
                // The handler may itself have answered, stopped the talk, changed language or loaded a save.
                TalkEvent? waiting = !session.Stamps.IsCurrent(Name, stamp) ? Waiting : command.Returns is null ? null : command;
                if (waiting is null) continue;
                if (answer.Kind == ValueKind.None || (waiting as Command)?.Name != command.Name) return waiting;
                Answer(answer);
            }
            throw new ChinwagException($"the script sent {MostCommandsInARow} commands with no line or menu; `Stop` the talk");
        }
    }

    /// <summary>Picks a choice of the waiting menu, counted from 0 with the disabled ones included.</summary>
    [MethodImpl(Hot.Path)]
    public void Choose(int index)
    {
        if (index < 0) throw new ArgumentOutOfRangeException(nameof(index), "choices are counted from 0");
        using (session.Gate.Enter())
        {
            fixed (byte* name = NativeName) Native.chinwag_choose(session.Pointer, name, (nuint)index).Check();
            session.Stamps.Renew(Name);
        }
    }

    /// <summary>Answers the waiting query or command. The value must fit its type.</summary>
    public void Answer(Value value)
    {
        using var arguments = new Arguments();
        RawValue given = arguments.Value(value);
        using (session.Gate.Enter())
        {
            Native.chinwag_answer(session.Handle, NativeName, &given).Check();
            session.Stamps.Renew(Name);
        }
    }

    /// <summary>The player walks away. The events that follow are those of <c>on end</c>, then the end.</summary>
    public void Stop()
    {
        using (session.Gate.Enter())
        {
            Native.chinwag_stop(session.Handle, NativeName).Check();
            session.Stamps.Renew(Name);
        }
    }

    /// <summary>The lines that may come soon, nearest first, so that their voice can be preloaded.</summary>
    public IReadOnlyList<UpcomingLine> Upcoming(int linesAhead)
    {
        if (linesAhead < 0) throw new ArgumentOutOfRangeException(nameof(linesAhead));
        RawUpcoming* lines;
        using (session.Gate.Enter()) Native.chinwag_upcoming(session.Handle, NativeName, (nuint)linesAhead, out lines).Check();
        return Results.Take(lines, it => Results.List(it.Items, it.Count, line => new UpcomingLine(line)));
    }

    /// <summary>A variable as this talk sees it: with its cast, and its <c>per talk</c> variables.</summary>
    public Value Get(string name) => session.Get(name, Name, null, null);

    /// <summary>Changes a variable as this talk sees it.</summary>
    public void Set(string name, Value value) => session.Set(name, value, Name, null, null);

    /// <summary>Every variable, as this talk sees it.</summary>
    public IReadOnlyDictionary<string, Value> Variables() => session.Variables(Name, null, null);

    internal Details Details(long stamp, int? choice)
    {
        RawDetails* details;
        using (session.Gate.Enter())
        {
            if (!session.Stamps.IsCurrent(Name, stamp))
            {
                throw new InvalidOperationException("the talk has moved on from this event; read this sooner, or call `Keep` first");
            }
            if (choice is null) Native.chinwag_details(session.Handle, NativeName, Native.Utf16, out details).Check();
            else Native.chinwag_choice_details(session.Handle, NativeName, (nuint)choice, Native.Utf16, out details).Check();
        }
        return Results.Take(details, it => new Details(it));
    }

    [MethodImpl(Hot.Path)]
    private TalkEvent Step(out long stamp)
    {
        Status status;
        fixed (byte* name = NativeName)
        fixed (RawEvent* next = &raw) status = session.Asking.Next(session.Pointer, name, next);
        if (status == Status.Fault || raw.Kind == Kind.End) session.Stamps.Forget(Name);
        stamp = raw.Kind is Kind.Nothing or Kind.End ? 0 : session.Stamps.Renew(Name);
        session.Asking.Rethrow();
        status.Check();
        return Read(stamp);
    }

    [MethodImpl(Hot.Path)]
    private TalkEvent Read(long stamp)
    {
        var origin = new Origin(this, stamp);
        return raw.Kind switch
        {
            Kind.Line => new Line(origin, raw, session.Decoder),
            Kind.Menu => new Menu(origin, raw, session.Decoder),
            Kind.Command => new Command(origin, raw.Call),
            Kind.Query => new Query(origin, raw.Call),
            _ => new End(raw.Text.ReadOptional()),
        };
    }
}
