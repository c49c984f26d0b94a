/**
 * The stored skills, and the tools that list them. {@link dev.selvedge.skills.catalog.Catalog}
 * reads the rows; {@link dev.selvedge.skills.catalog.SkillFileStore} holds their files by content
 * hash.
 */
@NullMarked
package dev.selvedge.skills.catalog;

import org.jspecify.annotations.NullMarked;
