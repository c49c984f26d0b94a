/** Prompts that no person sends: those of schedules and of webhooks. */
@NullMarked
package dev.selvedge.channels.trigger;

import org.jspecify.annotations.NullMarked;
