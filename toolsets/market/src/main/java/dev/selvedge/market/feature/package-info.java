/**
 * The closed registry of features. To add one, declare it in its family from {@link
 * dev.selvedge.market.feature.Series} operations, which only look back.
 */
@NullMarked
package dev.selvedge.market.feature;

import org.jspecify.annotations.NullMarked;
