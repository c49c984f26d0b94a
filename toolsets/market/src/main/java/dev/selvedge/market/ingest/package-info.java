/**
 * Brings files, downloads and synthetic data into the store. Start at {@link
 * dev.selvedge.market.ingest.Importer}.
 */
@NullMarked
package dev.selvedge.market.ingest;

import org.jspecify.annotations.NullMarked;
