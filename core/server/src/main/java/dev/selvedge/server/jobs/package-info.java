/**
 * Runs the jobs of toolsets on one replica at a time. Read {@link
 * dev.selvedge.server.jobs.Scheduler} first.
 */
@NullMarked
package dev.selvedge.server.jobs;

import org.jspecify.annotations.NullMarked;
