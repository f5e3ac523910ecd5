using System.Runtime.InteropServices;

static class Runtime
{
    // Mono 6.8 shuts down by aborting its own pool threads. On a busy machine, about one exit in
    // a thousand then crashes or hangs. So a test's program leaves without that shutdown.
    [DllImport("libc", EntryPoint = "_exit")]
    public static extern void Exit(int status);
}
