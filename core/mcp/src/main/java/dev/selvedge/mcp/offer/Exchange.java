package dev.selvedge.mcp.offer;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Person;
import dev.selvedge.api.Progress;

/** Who sent a request, and the ways back to them while it runs. */
public record Exchange(Caller caller, Progress progress, Person person, ResultForm form) {}
