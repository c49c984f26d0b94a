/**
 * Enters Selvedge into the configuration of agent hosts. {@link dev.selvedge.skills.setup.Host}
 * knows each host's files; add a constant there to support another.
 */
@NullMarked
package dev.selvedge.skills.setup;

import org.jspecify.annotations.NullMarked;
