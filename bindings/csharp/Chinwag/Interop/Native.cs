using System.Runtime.InteropServices;

namespace Chinwag.Interop;

/// <summary>The functions of chinwag.h. The tests compare each with the header.</summary>
internal static unsafe class Native
{
    private const string Library = "chinwag_c";
    private const CallingConvention C = CallingConvention.Cdecl;

    public const uint Copy = 0, Utf16 = 1;

    [DllImport(Library, CallingConvention = C)]
    public static extern void chinwag_free(void* result);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr chinwag_error();

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_story_load(void* bytes, nuint len, uint keep, out StoryHandle story);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_story_link(PackageHandle game, RawMod* mods, nuint count, out StoryHandle story);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_story_in_language(StoryHandle story, byte[] tag, IntPtr* languages, nuint count, out StoryHandle translated);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_story_info(StoryHandle story, out RawStoryInfo* info);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_story_data(StoryHandle story, byte[] at, out RawPairs* data);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_story_character_data(StoryHandle story, byte[] character, out RawPairs* data);

    [DllImport(Library, CallingConvention = C)]
    public static extern void chinwag_story_free(IntPtr story);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_package_load(void* bytes, nuint len, uint keep, out PackageHandle package);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_package_merge(PackageHandle package, PackageHandle other);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_package_modules(PackageHandle package, out RawTexts* names);

    [DllImport(Library, CallingConvention = C)]
    public static extern void chinwag_package_free(IntPtr package);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_language_load(void* bytes, nuint len, uint keep, byte[]? modName, out LanguageHandle language);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_language_tag(LanguageHandle language, out RawText tag);

    [DllImport(Library, CallingConvention = C)]
    public static extern void chinwag_language_free(IntPtr language);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_session_new(StoryHandle story, ulong seed, out SessionHandle session);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_session_free(IntPtr session);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_session_story(SessionHandle session, out StoryHandle story);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_set_budget(SessionHandle session, uint statements);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_save(SessionHandle session, out RawBytes* save);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_load(SessionHandle session, void* bytes, nuint len, out RawTexts* notes);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_reload(SessionHandle session, StoryHandle story, out RawTexts* notes);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_set_language(SessionHandle session, byte[] tag, IntPtr* languages, nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_snapshot(SessionHandle session, out SessionHandle snapshot);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_roll_back(SessionHandle session, SessionHandle snapshot, out RawTexts* notes);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_start(SessionHandle session, byte[] talk, byte[] at, byte[]? npc, byte[]? player);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_next_with(IntPtr session, byte* talk, IntPtr ask, IntPtr user, RawEvent* next);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_reply(IntPtr reply, RawValue* value);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_choose(IntPtr session, byte* talk, nuint index);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_answer(SessionHandle session, byte[] talk, RawValue* value);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_stop(SessionHandle session, byte[] talk);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_waiting(SessionHandle session, byte[] talk, RawEvent* waiting);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_talks(SessionHandle session, out RawTexts* names);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_details(SessionHandle session, byte[] talk, uint units, out RawDetails* details);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_choice_details(SessionHandle session, byte[] talk, nuint index, uint units, out RawDetails* details);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_upcoming(SessionHandle session, byte[] talk, nuint linesAhead, out RawUpcoming* lines);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_get(SessionHandle session, byte[] name, RawScope* scope, out RawValue value);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_set(SessionHandle session, byte[] name, RawScope* scope, RawValue* value);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_variables(SessionHandle session, RawScope* scope, out RawPairs* variables);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_changes(SessionHandle session, out RawChanges* changes);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_tags(SessionHandle session, byte[] name, out RawTexts* tags);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_has_tag(SessionHandle session, byte[] name, byte[] tag, out byte isSet);

    [DllImport(Library, CallingConvention = C)]
    public static extern Status chinwag_set_tag(SessionHandle session, byte[] name, byte[] tag, byte isSet);
}
