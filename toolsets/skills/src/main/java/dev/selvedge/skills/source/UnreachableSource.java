package dev.selvedge.skills.source;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.sources.SourceDownloader;

/** A source that could not be read. What the catalog had of it is kept. */
public record UnreachableSource(
    @Doc("The source") @Untrusted String source,
    @Doc("The kind of failure, as an error code") String code,
    @Doc("What went wrong, and what to do") @Untrusted String reason) {
  public UnreachableSource(String source, ToolError error) {
    this(SourceDownloader.withoutSecrets(source), error.code().name(), error.getMessage());
  }

  public ToolError toError() {
    return new ToolError(ErrorCode.valueOf(code), reason);
  }
}
