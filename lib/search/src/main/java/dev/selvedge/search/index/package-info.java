/**
 * A Lucene index of documents that finds them by their words and by their vectors. Fill one with
 * {@link dev.selvedge.search.index.EntryWriter} and search a {@link
 * dev.selvedge.search.index.Snapshot} of it; each {@link dev.selvedge.search.index.Match} carries
 * the signals from which its owner may rank further. {@link
 * dev.selvedge.search.index.IndexVersions} swaps a rebuilt index in under running searches.
 */
@NullMarked
package dev.selvedge.search.index;

import org.jspecify.annotations.NullMarked;
