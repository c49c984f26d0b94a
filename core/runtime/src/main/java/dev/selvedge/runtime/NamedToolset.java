package dev.selvedge.runtime;

import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import java.util.function.Function;

/** A toolset under the name by which callers, its folder and its schema know it. */
public record NamedToolset(String name, Function<ToolsetContext, Toolset> factory) {}
