/**
 * Recognises kinds of task in what the user types: live in {@link
 * dev.selvedge.skills.reminder.PromptHook}, and afterwards in hosts' session logs. A kind is a line
 * of {@code task-kinds.tsv}.
 */
@NullMarked
package dev.selvedge.skills.reminder;

import org.jspecify.annotations.NullMarked;
