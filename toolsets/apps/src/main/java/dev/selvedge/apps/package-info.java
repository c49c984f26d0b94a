/**
 * Self-hosted applications. Tools only ever write releases to the database; the supervisor in
 * {@code run} makes what runs match them. {@link dev.selvedge.apps.AppsToolset} assembles the
 * packages.
 */
@NullMarked
package dev.selvedge.apps;

import org.jspecify.annotations.NullMarked;
