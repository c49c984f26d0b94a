/**
 * The catalog as a person explores it: by keyword, topic and source, and by use, rating and change.
 * Read {@link dev.selvedge.skills.browse.BrowseSkills} first.
 */
@NullMarked
package dev.selvedge.skills.browse;

import org.jspecify.annotations.NullMarked;
