/** How long the agent itself takes. */
@NullMarked
package dev.selvedge.bench.agent;

import org.jspecify.annotations.NullMarked;
