/**
 * The two eras of MCP, free of any transport. {@link dev.selvedge.mcp.protocol.StatelessProtocol}
 * speaks 2026-07-28 and {@link dev.selvedge.mcp.protocol.HandshakeProtocol} everything before it;
 * both leave the methods themselves to {@link dev.selvedge.mcp.methods.McpMethods}.
 */
@NullMarked
package dev.selvedge.mcp.protocol;

import org.jspecify.annotations.NullMarked;
