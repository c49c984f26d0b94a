/** Benchmarks of the MCP server as it starts, and of the team server under load and under kills. */
@NullMarked
package dev.selvedge.bench.server;

import org.jspecify.annotations.NullMarked;
