using System.Runtime.InteropServices;

namespace Chinwag.Interop;

internal abstract class Handle() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    public override bool IsInvalid => handle == IntPtr.Zero;

    protected abstract void Free();

    protected override bool ReleaseHandle()
    {
        Free();
        return true;
    }
}

internal sealed class StoryHandle : Handle
{
    protected override void Free() => Native.chinwag_story_free(handle);
}

internal sealed class PackageHandle : Handle
{
    protected override void Free() => Native.chinwag_package_free(handle);
}

internal sealed class LanguageHandle : Handle
{
    protected override void Free() => Native.chinwag_language_free(handle);
}

internal sealed class SessionHandle : Handle
{
    protected override void Free() => _ = Native.chinwag_session_free(handle);
}
