/** Scans for people: saved reports, the command that runs a study, and the pages. */
@NullMarked
package dev.selvedge.market.report;

import org.jspecify.annotations.NullMarked;
