package dev.selvedge.skills.source;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Outside;
import dev.selvedge.api.ToolError;
import dev.selvedge.sources.Web;

/** A source that could not be read. What the catalog had of it is kept. */
public record Unreachable(
    @Doc("The source") @Outside String source,
    @Doc("The kind of failure, as an error code") String code,
    @Doc("What went wrong, and what to do") @Outside String reason) {
  public Unreachable(String source, ToolError error) {
    this(Web.withoutSecrets(source), error.code().name(), error.getMessage());
  }

  public ToolError toError() {
    return new ToolError(ErrorCode.valueOf(code), reason);
  }
}
