/**
 * MCP on standard input and output. Read {@link dev.selvedge.mcp.stdio.StdioServer} first; {@link
 * dev.selvedge.mcp.stdio.StdioLines} answers the opening requests while it loads.
 */
@NullMarked
package dev.selvedge.mcp.stdio;

import org.jspecify.annotations.NullMarked;
