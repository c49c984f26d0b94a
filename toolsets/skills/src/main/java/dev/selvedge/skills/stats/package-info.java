/**
 * How the catalog is used. {@link dev.selvedge.skills.stats.UsageStatistics} defines each figure
 * once, for the command, the dashboard and the digest.
 */
@NullMarked
package dev.selvedge.skills.stats;

import org.jspecify.annotations.NullMarked;
