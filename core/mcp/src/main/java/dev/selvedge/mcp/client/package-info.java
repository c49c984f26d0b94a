/**
 * Other people's MCP servers as the agent's tools. Start with {@link
 * dev.selvedge.mcp.client.RemoteServer}, which is one server and its connection.
 */
@NullMarked
package dev.selvedge.mcp.client;

import org.jspecify.annotations.NullMarked;
