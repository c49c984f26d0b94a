/**
 * What callers can do with applications. Every change goes through {@link
 * dev.selvedge.apps.tools.ChangeValidator}, which holds the rules.
 */
@NullMarked
package dev.selvedge.apps.tools;

import org.jspecify.annotations.NullMarked;
