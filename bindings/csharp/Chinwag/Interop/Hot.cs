using System.Runtime.CompilerServices;

namespace Chinwag.Interop;

internal static class Hot
{
    /// <summary>
    /// For what runs at every event. 512 is AggressiveOptimization, which netstandard2.1 has no name for:
    /// .NET then optimizes the method at once, and other runtimes ignore it.
    /// </summary>
    public const MethodImplOptions Path = MethodImplOptions.AggressiveInlining | (MethodImplOptions)512;
}
