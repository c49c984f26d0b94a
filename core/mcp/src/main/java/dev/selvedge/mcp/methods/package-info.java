/**
 * What a caller is offered over MCP (tools, prompts, resources, extension methods), derived from
 * the declarations and called through the Dispatcher. Read {@link
 * dev.selvedge.mcp.methods.McpMethods} first.
 */
@NullMarked
package dev.selvedge.mcp.methods;

import org.jspecify.annotations.NullMarked;
