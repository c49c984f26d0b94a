/** Conversations in the database, and the tools that list, search and export them. */
@NullMarked
package dev.selvedge.agent.store;

import org.jspecify.annotations.NullMarked;
