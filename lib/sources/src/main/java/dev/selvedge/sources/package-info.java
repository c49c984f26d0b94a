/**
 * Reads a repository, an archive or a download as a {@link dev.selvedge.sources.Snapshot} of paths
 * and bytes, for skills and plugins. No reader checks out, unpacks or runs anything.
 */
@NullMarked
package dev.selvedge.sources;

import org.jspecify.annotations.NullMarked;
