/**
 * What browsers get: the layout around the pages of toolsets, signing in, and the pages of the
 * server itself. Read {@link dev.selvedge.server.pages.ToolsetPages} first.
 */
@NullMarked
package dev.selvedge.server.pages;

import org.jspecify.annotations.NullMarked;
