/**
 * Reading a report's data through the gateway's own guards. Start with {@link
 * dev.selvedge.gateway.report.collect.Collector}.
 */
@NullMarked
package dev.selvedge.gateway.report.collect;

import org.jspecify.annotations.NullMarked;
