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
}

/// <summary>A value that passes between a script and the game. Bools, numbers and strings convert to it.</summary>
public readonly struct Value : IEquatable<Value>
{
    private readonly long bits;
    private readonly string? text;

    private Value(ValueKind kind, long bits, string? text = null) => (Kind, this.bits, this.text) = (kind, bits, text);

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
    public string AsText() => text ?? throw Not(ValueKind.Text);

    /// <inheritdoc/>
    public bool Equals(Value other) => (Kind, bits, text) == (other.Kind, other.bits, other.text);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Value other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(Kind, bits, text);

    /// <summary>The value, spelled the same in every culture.</summary>
    public override string ToString() => Kind switch
    {
        ValueKind.Bool => AsBool() ? "true" : "false",
        ValueKind.Int => bits.ToString(CultureInfo.InvariantCulture),
        ValueKind.Float => AsFloat().ToString(CultureInfo.InvariantCulture),
        _ => text ?? "",
    };

    private InvalidCastException Not(ValueKind wanted) => new($"the value `{this}` is {Kind}, not {wanted}");
}
