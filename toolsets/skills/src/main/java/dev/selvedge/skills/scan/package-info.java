/**
 * Examines a skill on demand: our audit, outside scanners, SARIF, and the lint for authors. Read
 * {@link dev.selvedge.skills.scan.ScanSkill} first.
 */
@NullMarked
package dev.selvedge.skills.scan;

import org.jspecify.annotations.NullMarked;
