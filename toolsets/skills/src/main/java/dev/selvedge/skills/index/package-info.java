/**
 * Keeps a search index level with the catalog. The database is the truth, vectors included, so the
 * index can always be built again. Read {@link dev.selvedge.skills.index.SkillIndex} first.
 */
@NullMarked
package dev.selvedge.skills.index;

import org.jspecify.annotations.NullMarked;
