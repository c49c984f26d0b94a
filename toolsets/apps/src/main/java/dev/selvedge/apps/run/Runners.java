package dev.selvedge.apps.run;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.store.Application;
import java.util.List;

/** The runner of each runtime. */
public final class Runners {
  private final LocalRunner local;
  private final NomadRunner nomad;

  public Runners(ToolsetContext context) {
    this.local = new LocalRunner(context);
    this.nomad = new NomadRunner(context);
  }

  public Runner of(Application application) {
    return switch (application.config().runsOn()) {
      case LOCAL -> local;
      case NOMAD -> nomad;
    };
  }

  public List<Runner> all() {
    return List.of(local, nomad);
  }

  Runner nomad() {
    return nomad;
  }

  public LocalRunner local() {
    return local;
  }
}
