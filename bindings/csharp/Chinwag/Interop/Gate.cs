using System.Runtime.CompilerServices;

namespace Chinwag.Interop;

/// <summary>
/// Lets one thread at a time use a session, and keeps its handle alive meanwhile. That thread may enter again.
/// It stands in for <c>lock</c>, which on Mono calls into the runtime twice at every event.
/// </summary>
internal sealed class Gate(Handle handle)
{
    [ThreadStatic]
    private static int thisThread;

    private int owner, depth;

    [MethodImpl(Hot.Path)]
    public Inside Enter()
    {
        int thread = thisThread;
        if (thread == 0) thread = thisThread = Environment.CurrentManagedThreadId;
        if (owner != thread && Interlocked.CompareExchange(ref owner, thread, 0) != 0) Wait(thread);
        depth++;
        return new Inside(this);
    }

    private void Wait(int thread)
    {
        var wait = default(SpinWait);
        while (Interlocked.CompareExchange(ref owner, thread, 0) != 0) wait.SpinOnce();
    }

    [MethodImpl(Hot.Path)]
    private void Exit()
    {
        GC.KeepAlive(handle);
        if (--depth == 0) Volatile.Write(ref owner, 0);
    }

    public readonly ref struct Inside(Gate gate)
    {
        public void Dispose() => gate.Exit();
    }
}
