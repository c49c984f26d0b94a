/** The configured providers behind OpenAI's Chat Completions API. Start at {@link ModelProxy}. */
@NullMarked
package dev.selvedge.agent.proxy;

import org.jspecify.annotations.NullMarked;
