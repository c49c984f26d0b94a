/**
 * Pages, search and speech. Start with {@link dev.selvedge.workspace.web.WebFetcher}, through which
 * every request goes.
 */
@NullMarked
package dev.selvedge.workspace.web;

import org.jspecify.annotations.NullMarked;
