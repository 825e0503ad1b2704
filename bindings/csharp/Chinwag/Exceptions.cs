namespace Chinwag;

/// <summary>Something that the runtime could not do.</summary>
public class ChinwagException(string message) : Exception(message);

/// <summary>A call was out of turn, named something unknown or gave a wrong type. Nothing has changed.</summary>
public sealed class RefusedException(string message) : ChinwagException(message);

/// <summary>The script went wrong, at the file and line given. That talk is over, and the session stays usable.</summary>
public sealed class ScriptFaultException(string message) : ChinwagException(message);

/// <summary>The bytes are not a whole compiled file or save.</summary>
public sealed class DamagedException(string message) : ChinwagException(message);

/// <summary>The game's modules do not fit together.</summary>
public sealed class LinkException(string message) : ChinwagException(message);
