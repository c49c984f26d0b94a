/**
 * Where skills come from. {@link dev.selvedge.skills.source.SourceParser} turns what a user typed
 * into an {@link dev.selvedge.skills.source.Origin}, and each kind of origin is read into the same
 * {@link dev.selvedge.sources.Snapshot} of files. To add a kind, write its reader and name it in
 * {@link dev.selvedge.skills.source.SourceFetcher}. No reader checks out, unpacks or runs anything.
 */
@NullMarked
package dev.selvedge.skills.source;

import org.jspecify.annotations.NullMarked;
