/**
 * A simulated Orchestrator on loopback, for trying the gateway and for testing it. It follows what
 * is publicly known of the API, and has not been compared with a real one.
 */
@NullMarked
package dev.selvedge.gateway.demo;

import org.jspecify.annotations.NullMarked;
