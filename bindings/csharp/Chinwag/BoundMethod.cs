using System.Reflection;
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
        Type? unfit = parameters.Append(rest).FirstOrDefault(type => type is not null && !Conversions.CanTake(type));
        if (result != typeof(void) && !Conversions.CanGive(result)) unfit ??= result;
        if (unfit is not null)
        {
            throw new ArgumentException($"`{method.Name}` cannot be bound: {unfit.Name} is not a bool, number, string, enum or Value, or a collection of those");
        }
    }

    public static Func<Call, Value> Of(Delegate handler) =>
        new BoundMethod(Arguments.Given(handler, nameof(handler)).GetType().GetMethod("Invoke"), handler).Invoke;

    public Value Invoke(Call call)
    {
        int extra = call.Args.Count - parameters.Length;
        if (extra < 0 || (extra > 0 && rest is null))
        {
            throw new ChinwagException($"`{call}` does not fit its method, which takes {parameters.Length} argument(s)");
        }
        var args = new object[parameters.Length + (rest is null ? 0 : 1)];
        for (int i = 0; i < parameters.Length; i++) args[i] = Argument(call, i, parameters[i]);
        if (rest is not null) args[^1] = Rest(call, rest);
        return Conversions.ToValue(method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, args, null));
    }

    /// <summary>A last array takes the rest, unless all that is left is a list, which its items cannot be.</summary>
    private Array Rest(Call call, Type item)
    {
        int first = parameters.Length, count = call.Args.Count - first;
        if (count == 1 && call.Args[first].Kind == ValueKind.List && item != typeof(Value) && Conversions.IsSingle(item))
        {
            return (Array)Argument(call, first, item.MakeArrayType());
        }
        var others = Array.CreateInstance(item, count);
        for (int i = 0; i < count; i++) others.SetValue(Argument(call, first + i, item), i);
        return others;
    }

    private static object Argument(Call call, int index, Type type)
    {
        try
        {
            return Conversions.FromValue(call.Args[index], type);
        }
        catch (Exception cause) when (cause is InvalidCastException or OverflowException)
        {
            throw new ChinwagException($"argument {index + 1} of `{call}` does not fit its method's {type.Name}");
        }
    }
}
