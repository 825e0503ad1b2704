using System.Globalization;
using System.Reflection;
using System.Text.RegularExpressions;
using Chinwag.Interop;

namespace Chinwag;

/// <summary>Calls one of the game's methods with a script's arguments. It generates no code.</summary>
internal sealed class BoundMethod
{
    private readonly MethodInfo method;
    private readonly object target;
    private readonly Type[] parameters;
    private readonly Type? rest;

    public BoundMethod(MethodInfo method, object target)
    {
        (this.method, this.target) = (method, target);
        parameters = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
        if (parameters is [.., { IsArray: true } last]) (parameters, rest) = (parameters.SkipLast(1).ToArray(), last.GetElementType());
        Type result = Nullable.GetUnderlyingType(method.ReturnType) ?? method.ReturnType;
        Type? unfit = parameters.Append(rest).Append(result).FirstOrDefault(type => type is not null && !Fits(type));
        if (unfit is not null)
        {
            throw new ArgumentException($"`{method.Name}` cannot be bound: {unfit.Name} is not a bool, number, string, enum or Value");
        }
    }

    public static Func<Call, Value> Of(Delegate handler) =>
        new BoundMethod(Arguments.Given(handler, nameof(handler)).GetType().GetMethod("Invoke"), handler).Invoke;

    public static string SnakeCase(string name) => Regex.Replace(name, @"(?<=[\p{Ll}\d])(?=\p{Lu})", "_").ToLowerInvariant();

    public Value Invoke(Call call)
    {
        int extra = call.Args.Count - parameters.Length;
        if (extra < 0 || (extra > 0 && rest is null))
        {
            throw new ChinwagException($"`{call}` does not fit its method, which takes {parameters.Length} argument(s)");
        }
        var args = new object[parameters.Length + (rest is null ? 0 : 1)];
        for (int i = 0; i < parameters.Length; i++) args[i] = Argument(call, i, parameters[i]);
        if (rest is not null)
        {
            var others = Array.CreateInstance(rest, extra);
            for (int i = 0; i < extra; i++) others.SetValue(Argument(call, parameters.Length + i, rest), i);
            args[^1] = others;
        }
        return Answer(method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, args, null));
    }

    private static bool Fits(Type type) =>
        type == typeof(void) || type == typeof(Value)
        || Type.GetTypeCode(type) is TypeCode.Boolean or TypeCode.String or (>= TypeCode.SByte and <= TypeCode.Decimal);

    private static object Argument(Call call, int index, Type type)
    {
        Value value = call.Args[index];
        try
        {
            if (type.IsEnum) return Enum.Parse(type, Variant(type, value.AsText()));
            return Type.GetTypeCode(type) switch
            {
                TypeCode.Object => value,
                TypeCode.Boolean => (object)value.AsBool(),
                TypeCode.String => (object)value.AsText(),
                >= TypeCode.Single => Convert.ChangeType(value.AsFloat(), type, CultureInfo.InvariantCulture),
                _ => Convert.ChangeType(value.AsInt(), type, CultureInfo.InvariantCulture),
            };
        }
        catch (Exception cause) when (cause is InvalidCastException or OverflowException)
        {
            throw new ChinwagException($"argument {index + 1} of `{call}` does not fit its method's {type.Name}");
        }
    }

    private static string Variant(Type type, string text) =>
        Array.Find(Enum.GetNames(type), name => name == text || SnakeCase(name) == text) ?? throw new InvalidCastException();

    private static Value Answer(object? result) => result switch
    {
        null => default(Value),
        Value value => value,
        bool flag => flag,
        string text => text,
        Enum variant => SnakeCase(variant.ToString()),
        float or double or decimal => Convert.ToDouble(result, CultureInfo.InvariantCulture),
        _ => Convert.ToInt64(result, CultureInfo.InvariantCulture),
    };
}
