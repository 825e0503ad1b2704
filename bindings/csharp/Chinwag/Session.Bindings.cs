using System.Reflection;
using Chinwag.Interop;

namespace Chinwag;

public sealed partial class Session
{
    private const BindingFlags DeclaredMethods =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    internal Asking Asking { get; } = new();

    internal Dictionary<string, Func<Call, Value>> Commands { get; } = [];

    /// <summary>
    /// Answers a query on the spot, with no reflection. If the handler returns <c>default</c>, the query arrives
    /// as an event. It must change nothing in the game, and cannot use this session.
    /// </summary>
    public void BindQuery(string name, Func<Call, Value> handler) => Bind(Asking.Handlers, name, handler);

    /// <summary>
    /// Answers a query with a method whose parameters are the script's: each a bool, number, string, enum or
    /// <see cref="Value"/>, or a collection of those. The last may be an array, to take the rest.
    /// </summary>
    public void BindQuery(string name, Delegate handler) => BindQuery(name, BoundMethod.Of(handler));

    /// <summary>
    /// Carries out a command inside <see cref="Talk.Next"/>, with no reflection. If it needs an answer and the
    /// handler returns <c>default</c>, it then arrives as an event. The handler may use this session.
    /// </summary>
    public void BindCommand(string name, Func<Call, Value> handler) => Bind(Commands, name, handler);

    /// <summary>Carries out a command with a method, as for <see cref="BindQuery(string, Delegate)"/>.</summary>
    public void BindCommand(string name, Delegate handler) => BindCommand(name, BoundMethod.Of(handler));

    /// <summary>Binds each method of an object that is marked <see cref="QueryAttribute"/> or <see cref="CommandAttribute"/>.</summary>
    public void Bind(object target) => Bind(Arguments.Given(target, nameof(target)).GetType(), target);

    /// <summary>Lets the query or command of this name arrive as an event again.</summary>
    public void Unbind(string name)
    {
        using (Gate.Enter())
        {
            Asking.Handlers.Remove(name);
            Commands.Remove(name);
        }
    }

    private void Bind(Type type, object target)
    {
        // Private methods of a base class are found only there. It goes first, so that a subclass wins.
        if (type.BaseType is not null) Bind(type.BaseType, target);
        foreach (MethodInfo method in type.GetMethods(DeclaredMethods))
        {
            foreach (BoundAttribute mark in method.GetCustomAttributes<BoundAttribute>(inherit: false))
            {
                var handlers = mark is QueryAttribute ? Asking.Handlers : Commands;
                Bind(handlers, mark.Name ?? Conversions.SnakeCase(method.Name), new BoundMethod(method, target).Invoke);
            }
        }
    }

    private void Bind(Dictionary<string, Func<Call, Value>> handlers, string name, Func<Call, Value> handler)
    {
        using (Gate.Enter()) handlers[Arguments.Given(name, nameof(name))] = Arguments.Given(handler, nameof(handler));
    }
}

/// <summary>Marks a method for <see cref="Session.Bind(object)"/>.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
public abstract class BoundAttribute : Attribute
{
    private protected BoundAttribute(string? name) => Name = name;

    /// <summary>Its name in the script. If this is null, <c>HasItem</c> is <c>has_item</c>.</summary>
    public string? Name { get; }
}

/// <summary>The method answers a query, or the reading of an extern.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
public sealed class QueryAttribute(string? name = null) : BoundAttribute(name);

/// <summary>The method carries out a command, or the setting of an extern.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
public sealed class CommandAttribute(string? name = null) : BoundAttribute(name);
