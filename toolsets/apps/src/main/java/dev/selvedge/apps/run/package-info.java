/**
 * Making what runs match what is stored. {@link dev.selvedge.apps.run.Supervisor} monitors each
 * application through a {@link dev.selvedge.apps.run.Runner}; to add a runtime, implement that and
 * run the contract tests on it.
 */
@NullMarked
package dev.selvedge.apps.run;

import org.jspecify.annotations.NullMarked;
