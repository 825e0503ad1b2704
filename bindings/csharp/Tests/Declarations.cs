using System.Reflection;
using System.Runtime.InteropServices;
using Chinwag.Interop;

namespace Chinwag.Tests;

/// <summary>Prints a C file that compiles only if the P/Invoke declarations agree with chinwag.h.</summary>
internal static class Declarations
{
    /// <summary>What each IntPtr stands for, by its parameter's name.</summary>
    private static readonly Dictionary<string, string> Pointers = new()
    {
        ["story"] = "ChinwagStory*",
        ["package"] = "ChinwagPackage*",
        ["language"] = "ChinwagLanguage*",
        ["languages"] = "ChinwagLanguage*",
        ["session"] = "ChinwagSession*",
        ["reply"] = "ChinwagReply*",
        ["ask"] = "ChinwagAsk",
        ["user"] = "void*",
        ["chinwag_error"] = "char*",
    };

    public static void PrintAsC()
    {
        // C# has no `const`.
        Console.WriteLine("#include <string.h>\n#define const\n#include <chinwag.h>");
        foreach (MethodInfo method in typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            string parameters = string.Join(", ", method.GetParameters().Select(it => InC(it.ParameterType, it.Name)).DefaultIfEmpty("void"));
            Console.WriteLine($"{InC(method.ReturnType, method.Name)} (*check_{method.Name})({parameters}) = {method.Name};");
        }
        foreach (Type type in typeof(Native).Assembly.GetTypes().Where(it => it.Name.StartsWith("Raw", StringComparison.Ordinal)))
        {
            string name = InC(type, "");
            Assert($"sizeof({name}) == {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields())
            {
                string member = Conversions.SnakeCase(field.Name);
                Type held = field.FieldType.IsEnum ? typeof(int) : field.FieldType.IsPointer ? typeof(IntPtr) : field.FieldType;
                Assert($"offsetof({name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
                Assert($"sizeof((({name}*)0)->{member}) == {Marshal.SizeOf(held)}");
            }
        }
        foreach (Enum value in new[] { typeof(Status), typeof(Kind), typeof(ValueKind) }.SelectMany(it => Enum.GetValues(it).Cast<Enum>()))
        {
            Assert($"CHINWAG_{value.ToString().ToUpperInvariant()} == {value:D}");
        }
        Assert($"CHINWAG_COPY == {Native.Copy} && CHINWAG_UTF16 == {Native.Utf16}");
    }

    private static void Assert(string condition) => Console.WriteLine($"_Static_assert({condition}, \"{condition}\");");

    private static string InC(Type type, string name) => type.Name switch
    {
        "Byte" or "Byte&" when name == "isSet" => type.IsByRef ? "bool*" : "bool",
        _ when type.HasElementType => InC(type.GetElementType(), name) + "*",
        "Void" => "void",
        "Byte" => "char",
        "UInt32" => "uint32_t",
        "UInt64" => "uint64_t",
        "UIntPtr" => "size_t",
        "IntPtr" => Pointers[name],
        _ => "Chinwag" + type.Name.Replace("Raw", "").Replace("Handle", "*"),
    };
}
