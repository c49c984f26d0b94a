package dev.selvedge.cli.update;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;

/** How this copy stands after a check or an update. */
record UpdateStatus(
    @Doc("How this copy was installed") Method method,
    @Doc("current, available, updated, or unknown where that cannot be told") State state,
    @Doc("The same in words, with the next step") @Untrusted String message) {
  enum Method {
    CHECKOUT,
    GIT,
    ARCHIVE,
    NPM,
    UNKNOWN
  }

  enum State {
    CURRENT,
    AVAILABLE,
    UPDATED,
    UNKNOWN
  }
}
