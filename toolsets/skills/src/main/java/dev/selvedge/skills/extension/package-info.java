/**
 * The MCP Skills extension: the catalog as {@code skill://} resources. Read {@link
 * dev.selvedge.skills.extension.SkillsExtension} first.
 */
@NullMarked
package dev.selvedge.skills.extension;

import org.jspecify.annotations.NullMarked;
