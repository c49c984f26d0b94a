package dev.selvedge.sources;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;

/** A file or line that was left out. */
public record SkippedFile(
    @Doc("The source that it belongs to") String source,
    @Doc("Its path, or a dump's file and line") String path,
    @Doc("Why it was left out") @Untrusted String reason) {}
