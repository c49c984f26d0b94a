/** What tests in every module share. Start with {@link dev.selvedge.testkit.Property}. */
@NullMarked
package dev.selvedge.testkit;

import org.jspecify.annotations.NullMarked;
