/** The commands that serve MCP on the standard streams, and sign in to other MCP servers. */
@NullMarked
package dev.selvedge.cli.mcp;

import org.jspecify.annotations.NullMarked;
