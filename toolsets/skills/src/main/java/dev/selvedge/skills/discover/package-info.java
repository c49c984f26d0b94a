/**
 * Says where skills that the catalog lacks can be had. {@link
 * dev.selvedge.skills.discover.SourceTopicIndex} ships with Selvedge and needs no network; {@link
 * dev.selvedge.skills.discover.DiscoverSkills} also asks a public directory, when a person runs it.
 */
@NullMarked
package dev.selvedge.skills.discover;

import org.jspecify.annotations.NullMarked;
