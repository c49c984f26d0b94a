/**
 * Scans, cohorts and the other counted studies, with their cache and their views. Start at {@link
 * dev.selvedge.market.study.Scanner}.
 */
@NullMarked
package dev.selvedge.market.study;

import org.jspecify.annotations.NullMarked;
