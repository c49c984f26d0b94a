/**
 * Runs Claude Code, Codex, Gemini CLI and opencode against a scripted model, to see what a model is
 * shown. Start at {@link dev.selvedge.testkit.hosts.HostAccount}. Another host is a {@link
 * dev.selvedge.testkit.hosts.RealHost}, with a {@code ModelDialect} if it speaks a new one.
 */
@NullMarked
package dev.selvedge.testkit.hosts;

import org.jspecify.annotations.NullMarked;
