/** What the agent remembers from one conversation to the next, in files that the user can edit. */
@NullMarked
package dev.selvedge.agent.memory;

import org.jspecify.annotations.NullMarked;
