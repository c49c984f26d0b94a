/**
 * Signing in to an MCP server with OAuth. Start with {@link
 * dev.selvedge.mcp.client.oauth.TokenStore}, which keeps one server's tokens.
 */
@NullMarked
package dev.selvedge.mcp.client.oauth;

import org.jspecify.annotations.NullMarked;
