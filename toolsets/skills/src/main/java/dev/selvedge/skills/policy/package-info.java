/**
 * The operator's say over what is offered: allow and deny lists, waivers, and outside scanners'
 * agreement. Read {@link dev.selvedge.skills.policy.Policy} first.
 */
@NullMarked
package dev.selvedge.skills.policy;

import org.jspecify.annotations.NullMarked;
