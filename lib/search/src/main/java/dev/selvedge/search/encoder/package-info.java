/**
 * Runs the models that turn text into vectors. Read {@link dev.selvedge.search.encoder.Encoder}
 * first. To add a kind of encoder, implement it and wrap it in a {@code CentredEncoder}.
 */
@NullMarked
package dev.selvedge.search.encoder;

import org.jspecify.annotations.NullMarked;
