/**
 * Imports the homes of other agents. Start at {@link dev.selvedge.runtime.migrate.Migrate}: a
 * reader for each program lists its {@code Belongings}, and the {@code Mover} carries them in.
 */
@NullMarked
package dev.selvedge.runtime.migrate;

import org.jspecify.annotations.NullMarked;
