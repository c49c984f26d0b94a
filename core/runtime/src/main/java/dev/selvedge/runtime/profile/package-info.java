/**
 * Making, moving and sharing profiles, each of which is a whole home. Start with {@link
 * dev.selvedge.runtime.profile.ProfileTools}.
 */
@NullMarked
package dev.selvedge.runtime.profile;

import org.jspecify.annotations.NullMarked;
