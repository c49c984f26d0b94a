/** Shows how two texts differ, for set-up's previews and for comparing versions of a skill. */
@NullMarked
package dev.selvedge.skills.change;

import org.jspecify.annotations.NullMarked;
