package dev.selvedge.runtime.dispatch;

/** Carries a team server's error document to the caller as it is, with the server's request id. */
public final class RemoteFailure extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final transient ErrorDocument document;

  public RemoteFailure(ErrorDocument document) {
    super(document.error().message());
    this.document = document;
  }

  public ErrorDocument document() {
    return document;
  }
}
