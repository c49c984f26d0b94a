/**
 * Applications and all their releases, in the database. Start with {@link
 * dev.selvedge.apps.store.Applications}.
 */
@NullMarked
package dev.selvedge.apps.store;

import org.jspecify.annotations.NullMarked;
