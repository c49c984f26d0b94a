/**
 * Skills that lie on this machine: reading one's folder, and finding those that hosts have
 * installed.
 */
@NullMarked
package dev.selvedge.skills.local;

import org.jspecify.annotations.NullMarked;
