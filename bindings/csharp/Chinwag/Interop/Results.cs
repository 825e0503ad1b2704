using System.Runtime.InteropServices;

namespace Chinwag.Interop;

internal enum Status { Ok, Invalid, Refused, Fault, Damaged, Link, Panic }

/// <summary>Turns what the native library returns into exceptions and managed copies.</summary>
internal static unsafe class Results
{
    public static void Check(this Status status)
    {
        if (status != Status.Ok) throw Failure(status);
    }

    private static Exception Failure(Status status)
    {
        string message = Marshal.PtrToStringUTF8(Native.chinwag_error());
        return status switch
        {
            Status.Invalid => new ArgumentException(message),
            Status.Refused => new RefusedException(message),
            Status.Fault => new ScriptFaultException(message),
            Status.Damaged => new DamagedException(message),
            Status.Link => new LinkException(message),
            _ => new ChinwagException(message),
        };
    }

    /// <summary>Copies a result, and frees it.</summary>
    public static T Take<TRaw, T>(TRaw* result, Func<TRaw, T> read) where TRaw : unmanaged
    {
        try
        {
            return read(*result);
        }
        finally
        {
            Native.chinwag_free(result);
        }
    }

    public static string[] Take(RawTexts* result) => Take(result, texts => texts.Read());

    public static Dictionary<string, Value> Take(RawPairs* result) => Take(result, pairs => pairs.Read());

    public static T[] List<TRaw, T>(TRaw* items, nuint count, Func<TRaw, T> read) where TRaw : unmanaged
    {
        T[] list = count == 0 ? [] : new T[count];
        for (int i = 0; i < list.Length; i++) list[i] = read(items[i]);
        return list;
    }
}
