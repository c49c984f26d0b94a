/**
 * The arithmetic of the reports, with no network and no clock: the same bundle always gives the
 * same figures. {@link dev.selvedge.gateway.report.figures.ReportCalculator} is the way in.
 */
@NullMarked
package dev.selvedge.gateway.report.figures;

import org.jspecify.annotations.NullMarked;
