/**
 * Backs a home up, restores it, and moves it between database engines. {@link
 * dev.selvedge.runtime.backup.DatabaseCopy} describes the format that all three share.
 */
@NullMarked
package dev.selvedge.runtime.backup;

import org.jspecify.annotations.NullMarked;
