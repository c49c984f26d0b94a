/** Builds pages. Read {@link dev.selvedge.html.Html} first. */
@NullMarked
package dev.selvedge.html;

import org.jspecify.annotations.NullMarked;
