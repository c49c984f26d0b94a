/** Hosted and local language models behind one call. Start at {@link Models}. */
@NullMarked
package dev.selvedge.agent.model;

import org.jspecify.annotations.NullMarked;
