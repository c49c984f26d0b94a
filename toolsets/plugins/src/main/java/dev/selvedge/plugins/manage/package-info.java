/** The operator's tools, behind {@code selvedge plugins}. */
@NullMarked
package dev.selvedge.plugins.manage;

import org.jspecify.annotations.NullMarked;
