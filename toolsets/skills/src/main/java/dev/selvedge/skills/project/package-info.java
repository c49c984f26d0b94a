/**
 * Works out what the user's project is made of, so that a search can prefer the skills that suit
 * it. Read {@link dev.selvedge.skills.project.Projects} first. To teach it a language or a library,
 * add it to {@code technologies.tsv}.
 */
@NullMarked
package dev.selvedge.skills.project;

import org.jspecify.annotations.NullMarked;
