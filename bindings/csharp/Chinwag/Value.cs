using System.Collections;
using System.Collections.ObjectModel;
using System.Globalization;

namespace Chinwag;

#pragma warning disable CA1720 // These are the script's own names for its types.

/// <summary>What a <see cref="Value"/> holds.</summary>
public enum ValueKind : uint
{
    /// <summary>Nothing.</summary>
    None,
    /// <summary>True or false.</summary>
    Bool,
    /// <summary>A whole number, of 64 bits.</summary>
    Int,
    /// <summary>A double.</summary>
    Float,
    /// <summary>Text. Speakers, enum variants, sections and tags are text too.</summary>
    Text,
    /// <summary>A list, or a set in the order of its enum.</summary>
    List,
}

/// <summary>A value that passes between a script and the game. Bools, numbers and strings convert to it.</summary>
public readonly struct Value : IEquatable<Value>
{
    private readonly long bits;
    /// <summary>A text, or a list's items.</summary>
    private readonly object? held;

    private Value(ValueKind kind, long bits, object? held = null) => (Kind, this.bits, this.held) = (kind, bits, held);

    internal Value(Value[] items) : this(ValueKind.List, items.Length, Array.AsReadOnly(items)) { }

    /// <summary>What it holds. The default value holds nothing.</summary>
    public ValueKind Kind { get; }

    /// <summary>A bool.</summary>
    public static implicit operator Value(bool value) => new(ValueKind.Bool, value ? 1 : 0);

    /// <summary>An int.</summary>
    public static implicit operator Value(long value) => new(ValueKind.Int, value);

    /// <summary>A float.</summary>
    public static implicit operator Value(double value) => new(ValueKind.Float, BitConverter.DoubleToInt64Bits(value));

    /// <summary>A text; null gives no value.</summary>
    public static implicit operator Value(string? value) => value is null ? default : new(ValueKind.Text, 0, value);

    // Arrays do not convert by themselves, since `null` would then be ambiguous.

    /// <summary>A set or list, copied from bools, numbers, strings, enums or values.</summary>
    public static Value ListOf<T>(IEnumerable<T> items) =>
        List(Conversions.IsSingle(typeof(T)) ? items ?? throw new ArgumentNullException(nameof(items)) : throw Unfit(typeof(T)));

    /// <summary>Whether they are of one kind, and equal.</summary>
    public static bool operator ==(Value left, Value right) => left.Equals(right);

    /// <summary>Whether they differ.</summary>
    public static bool operator !=(Value left, Value right) => !left.Equals(right);

    /// <summary>The bool, or an <see cref="InvalidCastException"/>.</summary>
    public bool AsBool() => Kind == ValueKind.Bool ? bits != 0 : throw Not(ValueKind.Bool);

    /// <summary>The int, or an <see cref="InvalidCastException"/>.</summary>
    public long AsInt() => Kind == ValueKind.Int ? bits : throw Not(ValueKind.Int);

    /// <summary>A number of either kind, or an <see cref="InvalidCastException"/>.</summary>
    public double AsFloat() => Kind switch
    {
        ValueKind.Float => BitConverter.Int64BitsToDouble(bits),
        ValueKind.Int => bits,
        _ => throw Not(ValueKind.Float),
    };

    /// <summary>The text, or an <see cref="InvalidCastException"/>.</summary>
    public string AsText() => held as string ?? throw Not(ValueKind.Text);

    /// <summary>The items of a set or list, or an <see cref="InvalidCastException"/>.</summary>
    public IReadOnlyList<Value> AsList() => held as ReadOnlyCollection<Value> ?? throw Not(ValueKind.List);

    /// <summary>
    /// The items as bools, numbers, strings or enums. If one does not fit, it throws
    /// <see cref="InvalidCastException"/> or <see cref="OverflowException"/>.
    /// </summary>
    public T[] AsArray<T>() =>
        Conversions.IsSingle(typeof(T)) ? (T[])Conversions.FromValue(this, typeof(T[])) : throw Unfit(typeof(T));

    /// <inheritdoc/>
    public bool Equals(Value other) =>
        (Kind, bits) == (other.Kind, other.bits) && (Kind == ValueKind.List ? AsList().SequenceEqual(other.AsList()) : Equals(held, other.held));

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Value other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() =>
        Kind == ValueKind.List ? AsList().Aggregate(0, HashCode.Combine) : HashCode.Combine(Kind, bits, held);

    /// <summary>The value, spelled the same in every culture.</summary>
    public override string ToString() => Kind switch
    {
        ValueKind.Bool => AsBool() ? "true" : "false",
        ValueKind.Int => bits.ToString(CultureInfo.InvariantCulture),
        ValueKind.Float => AsFloat().ToString(CultureInfo.InvariantCulture),
        ValueKind.List => $"[{string.Join(", ", AsList())}]",
        _ => held as string ?? "",
    };

    internal static Value List(IEnumerable items)
    {
        Value[] values = items.Cast<object?>().Select(Conversions.ToValue).ToArray();
        int wrong = Array.FindIndex(values, item => item.Kind is ValueKind.None or ValueKind.List);
        if (wrong < 0) return new(values);
        throw new ArgumentException($"a list cannot hold {(values[wrong].Kind == ValueKind.List ? "a list" : "null")}, as this does at index {wrong}");
    }

    private static ArgumentException Unfit(Type item) => new($"a list cannot hold {item.Name}, which is not a bool, number, string, enum or Value");

    private InvalidCastException Not(ValueKind wanted) => new($"the value `{this}` is {Kind}, not {wanted}");
}
