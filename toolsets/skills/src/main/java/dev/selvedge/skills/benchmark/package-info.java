/**
 * Measures whether a skill helps, by running the user's own tasks with and without it. Read {@link
 * dev.selvedge.skills.benchmark.Benchmark} first.
 */
@NullMarked
package dev.selvedge.skills.benchmark;

import org.jspecify.annotations.NullMarked;
