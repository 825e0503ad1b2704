using System.Collections;
using System.Globalization;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Chinwag;

/// <summary>Between a script's values and the game's own types.</summary>
internal static class Conversions
{
    public static string SnakeCase(string name) => Regex.Replace(name, @"(?<=[\p{Ll}\d])(?=\p{Lu})", "_").ToLowerInvariant();

    /// <summary>Whether it is a bool, number, string, enum or <see cref="Value"/>.</summary>
    public static bool IsSingle(Type type) =>
        type == typeof(Value)
        || Type.GetTypeCode(type) is TypeCode.Boolean or TypeCode.String or (>= TypeCode.SByte and <= TypeCode.Decimal);

    /// <summary>Whether <see cref="ToValue"/> takes it.</summary>
    public static bool CanGive(Type type) => IsSingle(type) || ItemOf(type) is not null;

    /// <summary>Whether <see cref="FromValue"/> makes it.</summary>
    public static bool CanTake(Type type) =>
        IsSingle(type) || (ItemOf(type) is { } item && (type.IsAssignableFrom(item.MakeArrayType()) || Constructor(type) is not null));

    /// <summary>Throws <see cref="InvalidCastException"/> or <see cref="OverflowException"/> if the value does not fit.</summary>
    public static object FromValue(Value value, Type type)
    {
        if (type == typeof(Value)) return value;
        if (type.IsEnum) return Enum.Parse(type, Member(type, value.AsText()));
        return Type.GetTypeCode(type) switch
        {
            TypeCode.Object => Collection(value.AsList(), type),
            TypeCode.Boolean => (object)value.AsBool(),
            TypeCode.String => (object)value.AsText(),
            >= TypeCode.Single => Convert.ChangeType(value.AsFloat(), type, CultureInfo.InvariantCulture),
            _ => Convert.ChangeType(value.AsInt(), type, CultureInfo.InvariantCulture),
        };
    }

    public static Value ToValue(object? given) => given switch
    {
        null => default(Value),
        Value value => value,
        bool flag => flag,
        string text => text,
        Enum variant => SnakeCase(variant.ToString()),
        float or double or decimal => Convert.ToDouble(given, CultureInfo.InvariantCulture),
        IEnumerable items => Value.List(items),
        _ => Convert.ToInt64(given, CultureInfo.InvariantCulture),
    };

    private static object Collection(IReadOnlyList<Value> values, Type type)
    {
        Type item = ItemOf(type)!;
        var items = Array.CreateInstance(item, values.Count);
        for (int i = 0; i < values.Count; i++) items.SetValue(FromValue(values[i], item), i);
        return type.IsInstanceOfType(items) ? items : Constructor(type)!.Invoke([items]);
    }

    /// <summary>The type of a collection's items, if a list can hold them.</summary>
    private static Type? ItemOf(Type type)
    {
        // On Mono, an array of enums has the interfaces of an array of ints.
        Type[] items = type.IsSZArray
            ? [type.GetElementType()]
            : [.. type.GetInterfaces().Prepend(type).Where(IsEnumerable).Select(it => it.GenericTypeArguments[0])];
        return Array.Find(items, IsSingle);
    }

    private static ConstructorInfo? Constructor(Type type) => Array.Find(
        type.GetConstructors(),
        it => it.GetParameters() is [{ ParameterType: var items }] && IsEnumerable(items) && ItemOf(items) == ItemOf(type));

    private static bool IsEnumerable(Type type) => type.IsGenericType && type.GetGenericTypeDefinition() == typeof(IEnumerable<>);

    private static string Member(Type type, string variant) =>
        Array.Find(Enum.GetNames(type), name => name == variant || SnakeCase(name) == variant)
        ?? throw new InvalidCastException($"{type.Name} has no member for `{variant}`");
}
