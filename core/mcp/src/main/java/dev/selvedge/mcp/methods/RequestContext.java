package dev.selvedge.mcp.methods;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.api.UserPrompter;

/** Who sent a request, and the ways back to them while it runs. */
public record RequestContext(
    Caller caller, Progress progress, UserPrompter person, ToolResultFormat form) {}
