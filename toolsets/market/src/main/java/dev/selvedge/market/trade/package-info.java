/** Tests of trade rules on a scan's occurrences. Nothing here can trade. */
@NullMarked
package dev.selvedge.market.trade;

import org.jspecify.annotations.NullMarked;
