/**
 * MCP over Streamable HTTP, with nothing of a session kept in memory. Read {@link
 * dev.selvedge.server.mcp.McpEndpoint} first.
 */
@NullMarked
package dev.selvedge.server.mcp;

import org.jspecify.annotations.NullMarked;
