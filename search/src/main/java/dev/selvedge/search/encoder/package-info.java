/**
 * Turns text into vectors. Read {@link dev.selvedge.search.encoder.Encoder} first; {@link
 * dev.selvedge.search.encoder.OnnxEncoder#builtIn} is the one that ships, and {@link
 * dev.selvedge.search.encoder.Embedder} makes what an index stores for a document. To add a kind of
 * encoder, implement {@code Encoder} and wrap it in a {@code CentredEncoder}.
 */
@NullMarked
package dev.selvedge.search.encoder;

import org.jspecify.annotations.NullMarked;
