/** The command that runs a simulated Orchestrator. */
@NullMarked
package dev.selvedge.cli.gateway;

import org.jspecify.annotations.NullMarked;
