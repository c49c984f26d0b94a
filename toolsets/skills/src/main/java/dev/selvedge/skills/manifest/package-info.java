/**
 * Reading a SKILL.md as people really write it. Start with {@link
 * dev.selvedge.skills.manifest.Manifest#read}.
 */
@NullMarked
package dev.selvedge.skills.manifest;

import org.jspecify.annotations.NullMarked;
