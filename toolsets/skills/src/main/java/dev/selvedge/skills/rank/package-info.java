/**
 * Chooses which skills to offer for a task, or none. Read {@link dev.selvedge.skills.rank.Finder}
 * first. To add a signal, name it in {@link dev.selvedge.skills.rank.Features} and fit the weights
 * again with {@code ./dev bench fit}.
 */
@NullMarked
package dev.selvedge.skills.rank;

import org.jspecify.annotations.NullMarked;
