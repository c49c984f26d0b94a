/**
 * The {@code research_query.v2} document: its grammar, faults and canonical form. Start at {@link
 * dev.selvedge.market.query.QueryReader}.
 */
@NullMarked
package dev.selvedge.market.query;

import org.jspecify.annotations.NullMarked;
