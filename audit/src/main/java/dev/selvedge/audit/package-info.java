/**
 * Deterministic rules over a folder of files. Nothing that is audited is ever run.
 *
 * <p>Start at {@link dev.selvedge.audit.Auditor}.
 */
@NullMarked
package dev.selvedge.audit;

import org.jspecify.annotations.NullMarked;
