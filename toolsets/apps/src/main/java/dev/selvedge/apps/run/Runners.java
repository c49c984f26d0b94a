package dev.selvedge.apps.run;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.store.Application;
import java.util.List;

/** The runner of each runtime. */
public final class Runners {
  private final LocalRunner local;
  private final NomadRunner nomad;
  private final ComposeRunner compose;

  public Runners(ToolsetContext context) {
    this.local = new LocalRunner(context);
    this.compose = new ComposeRunner(context);
    this.nomad = new NomadRunner(context);
  }

  public Runner of(Application application) {
    return switch (application.config().runsOn()) {
      case LOCAL -> application.config().compose() == null ? local : compose;
      case NOMAD -> nomad;
    };
  }

  public List<Runner> all() {
    return List.of(local, nomad);
  }

  Runner nomad() {
    return nomad;
  }

  public ComposeRunner compose() {
    return compose;
  }

  /**
   * An application may change between a command and a stack. Says whether the other kind is still
   * stopping.
   */
  boolean isStoppingOtherKind(Application application) {
    if (application.config().compose() != null) {
      local.stop(application);
      return local.hasProcesses(application.id());
    }
    if (compose.has(application.id())) {
      compose.remove(application);
    }
    return false;
  }

  public LocalRunner local() {
    return local;
  }
}
