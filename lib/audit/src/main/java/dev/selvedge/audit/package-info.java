/**
 * Deterministic rules over a folder of files. Nothing that is audited is ever run.
 *
 * <p>Start at {@link dev.selvedge.audit.Auditor}. To add a rule, name it in {@link
 * dev.selvedge.audit.Rule}, give {@code RuleKeyword} the words that lead to it, write its check
 * beside the others, call that from {@code RuleRunner}, and raise {@code RULES_VERSION}.
 */
@NullMarked
package dev.selvedge.audit;

import org.jspecify.annotations.NullMarked;
