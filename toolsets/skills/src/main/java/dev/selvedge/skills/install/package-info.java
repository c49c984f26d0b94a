/**
 * Copies skills into hosts' folders to stay, under a lock file. {@link
 * dev.selvedge.skills.install.InstallTools} declares the commands, and {@link
 * dev.selvedge.skills.install.HostSkillsFolder} is one such folder.
 */
@NullMarked
package dev.selvedge.skills.install;

import org.jspecify.annotations.NullMarked;
