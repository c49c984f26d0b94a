/** The agent inside an editor, over the Agent Client Protocol. Start at {@link AcpServer}. */
@NullMarked
package dev.selvedge.agent.acp;

import org.jspecify.annotations.NullMarked;
