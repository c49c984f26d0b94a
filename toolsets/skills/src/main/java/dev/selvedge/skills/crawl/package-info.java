/**
 * Addresses that stand for many sources: a GitHub owner or topic, or a plugin marketplace. Start
 * with {@link dev.selvedge.skills.crawl.Crawler}.
 */
@NullMarked
package dev.selvedge.skills.crawl;

import org.jspecify.annotations.NullMarked;
