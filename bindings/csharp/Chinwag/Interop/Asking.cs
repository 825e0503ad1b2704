using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Chinwag.Interop;

/// <summary>Ahead-of-time compilers look for an attribute of this name, in any namespace.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type { get; } = type;
}

/// <summary>Plays on to a talk's next event, with the bound queries answered on the spot.</summary>
internal sealed unsafe class Asking
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void Ask(IntPtr user, RawCall* query, IntPtr reply);

    // The field keeps the delegate alive.
    private static readonly Ask Callback = OnQuery;
    private static readonly IntPtr CallbackPointer = Marshal.GetFunctionPointerForDelegate(Callback);

    private ExceptionDispatchInfo? thrown;

    public Dictionary<string, Func<Call, Value>> Handlers { get; } = [];

    /// <summary>Whether a handler is running, inside the native library.</summary>
    public bool IsBusy { get; private set; }

    [MethodImpl(Hot.Path)]
    public Status Next(IntPtr session, byte* talk, RawEvent* next)
    {
        if (Handlers.Count == 0) return Native.chinwag_next_with(session, talk, IntPtr.Zero, IntPtr.Zero, next);
        GCHandle self = GCHandle.Alloc(this);
        Status status = Native.chinwag_next_with(session, talk, CallbackPointer, GCHandle.ToIntPtr(self), next);
        self.Free();
        return status;
    }

    /// <summary>Throws what a handler threw, now that no native code is on the stack.</summary>
    public void Rethrow()
    {
        ExceptionDispatchInfo? failure = thrown;
        thrown = null;
        failure?.Throw();
    }

    [MonoPInvokeCallback(typeof(Ask))]
    private static void OnQuery(IntPtr user, RawCall* query, IntPtr reply)
    {
        var asking = (Asking)GCHandle.FromIntPtr(user).Target;
        asking.IsBusy = true;
        try
        {
            if (!asking.Handlers.TryGetValue(query->Name.Read(), out var handler)) return;
            Value answer = handler(new Query(default, query));
            if (answer.Kind == ValueKind.None) return;
            using var arguments = new Arguments();
            RawValue value = arguments.Value(answer);
            Native.chinwag_reply(reply, &value).Check();
        }
        catch (Exception exception)
        {
            asking.thrown = ExceptionDispatchInfo.Capture(exception);
        }
        finally
        {
            asking.IsBusy = false;
        }
    }
}
