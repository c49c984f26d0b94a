/**
 * Lock files, and the versions of skills that they name. {@link dev.selvedge.skills.lock.LockFile}
 * is the format, and {@link dev.selvedge.skills.lock.SkillSupply} gets a version from the catalog,
 * its source or a team server.
 */
@NullMarked
package dev.selvedge.skills.lock;

import org.jspecify.annotations.NullMarked;
