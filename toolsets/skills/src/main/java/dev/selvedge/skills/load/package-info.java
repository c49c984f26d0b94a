/**
 * Handing a skill to a caller: {@link dev.selvedge.skills.load.UseSkill} and the resolving of short
 * names against earlier searches.
 */
@NullMarked
package dev.selvedge.skills.load;

import org.jspecify.annotations.NullMarked;
