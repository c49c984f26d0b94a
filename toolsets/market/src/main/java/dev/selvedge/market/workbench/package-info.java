/** The pages on which a study is built, read, compared and traded. Start at {@link Workbench}. */
@NullMarked
package dev.selvedge.market.workbench;

import org.jspecify.annotations.NullMarked;
