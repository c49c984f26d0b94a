/**
 * Reports on an EdgeConnect network, in steps that each leave a file: {@code collect} reads a
 * bundle, {@code compute} makes every figure, a writer adds prose that may only refer to those
 * figures, and {@code render} draws the page. Start with {@link
 * dev.selvedge.gateway.report.ReportTools}.
 */
@NullMarked
package dev.selvedge.gateway.report;

import org.jspecify.annotations.NullMarked;
