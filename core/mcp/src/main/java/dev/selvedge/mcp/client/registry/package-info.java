/**
 * Finding servers in an MCP registry, and turning one into an entry of the settings. Start with
 * {@link dev.selvedge.mcp.client.registry.RegistryTools}.
 */
@NullMarked
package dev.selvedge.mcp.client.registry;

import org.jspecify.annotations.NullMarked;
