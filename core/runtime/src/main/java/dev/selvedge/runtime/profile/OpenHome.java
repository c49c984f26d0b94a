package dev.selvedge.runtime.profile;

import dev.selvedge.api.Secrets;
import dev.selvedge.api.db.Database;
import dev.selvedge.runtime.dispatch.Dispatcher;

/** Selvedge, started in another profile's home. */
public interface OpenHome extends AutoCloseable {
  Dispatcher dispatcher();

  Database database();

  Secrets secrets();

  @Override
  void close();
}
