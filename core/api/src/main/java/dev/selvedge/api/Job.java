package dev.selvedge.api;

import java.time.Duration;

/**
 * A call that a server makes on a schedule, as the home's owner. Of several replicas, one makes it.
 *
 * @param every zero turns the job off
 */
public record Job(String tool, Record input, Duration every) {}
