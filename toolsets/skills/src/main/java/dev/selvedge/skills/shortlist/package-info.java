/**
 * Turns the catalog's ranking into one caller's shortlist, with their ratings, stars and installed
 * skills. Read {@link dev.selvedge.skills.shortlist.Shortlist} first.
 */
@NullMarked
package dev.selvedge.skills.shortlist;

import org.jspecify.annotations.NullMarked;
