/**
 * Finding, auditing and loading Agent Skills. {@link dev.selvedge.skills.SkillsToolset} assembles
 * the packages below it; a skill travels from {@code source} through {@code intake} into {@code
 * catalog}, and out through {@code load}.
 */
@NullMarked
package dev.selvedge.skills;

import org.jspecify.annotations.NullMarked;
