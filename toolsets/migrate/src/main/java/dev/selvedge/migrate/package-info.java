/** Imports the homes of other agents. Read {@link dev.selvedge.migrate.Migrate} first. */
@NullMarked
package dev.selvedge.migrate;

import org.jspecify.annotations.NullMarked;
