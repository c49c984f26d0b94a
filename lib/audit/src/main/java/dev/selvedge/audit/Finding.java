package dev.selvedge.audit;

import dev.selvedge.api.Doc;

/** One thing that a rule objects to, and where. */
public record Finding(
    @Doc("The rule's name") String rule,
    @Doc("high withholds, medium warns, low is a note") Severity severity,
    @Doc("Path within the folder") String file,
    @Doc("Line number, from 1") int line,
    @Doc("The text at fault: short, hidden characters escaped, secrets masked") String evidence,
    @Doc("Why it matters") String message) {}
