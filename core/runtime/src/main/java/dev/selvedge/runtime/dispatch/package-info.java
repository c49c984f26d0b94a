/**
 * The dispatcher, through which every call of a tool passes. Read {@link
 * dev.selvedge.runtime.dispatch.Dispatcher} first; each guard that it applies is a class of its own
 * beside it.
 */
@NullMarked
package dev.selvedge.runtime.dispatch;

import org.jspecify.annotations.NullMarked;
