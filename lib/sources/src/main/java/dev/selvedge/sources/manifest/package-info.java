/**
 * Reading a SKILL.md as people really write it. Start with {@link
 * dev.selvedge.sources.manifest.Manifest#read}.
 */
@NullMarked
package dev.selvedge.sources.manifest;

import org.jspecify.annotations.NullMarked;
