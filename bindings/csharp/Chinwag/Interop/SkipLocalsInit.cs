// Clearing each event and text buffer before it is filled is slow on Mono.
[module: System.Runtime.CompilerServices.SkipLocalsInit]

namespace System.Runtime.CompilerServices;

/// <summary>The compiler knows this by name, but netstandard2.1 does not define it.</summary>
[AttributeUsage(AttributeTargets.Module)]
internal sealed class SkipLocalsInitAttribute : Attribute;
