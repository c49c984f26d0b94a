package dev.selvedge.apps.run;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.web.SignInGate;
import dev.selvedge.apps.config.Access;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sign-in gate that the supervisor serves. It keeps its port, so that Caddy finds it again
 * after a restart.
 */
final class SupervisedGate implements AutoCloseable {
  private final ToolsetContext context;
  private SignInGate.@Nullable Running running;

  SupervisedGate(ToolsetContext context) {
    this.context = context;
  }

  synchronized Optional<String> address() {
    if (running == null) {
      running = context.signInGate().map(this::open).orElse(null);
    }
    return Optional.ofNullable(running).map(gate -> "127.0.0.1:" + gate.port());
  }

  Optional<String> problemWith(Application application) {
    String password = application.config().whoMayEnter().password();
    if (address().isEmpty()) {
      return Optional.of(
          "Nobody can reach it, since this program has no part that signs visitors in.");
    }
    return password == null || context.secrets().find(password).isPresent()
        ? Optional.empty()
        : Optional.of(
            "Nobody can sign in with its password until you run `selvedge secret set "
                + password
                + "`.");
  }

  private SignInGate.Running open(SignInGate gate) {
    Path file = context.folder().resolve("gate-port");
    String last = Files.exists(file) ? Texts.read(file, 64).strip() : "";
    int port =
        last.matches("\\d{1,5}") && Ports.isFree(Integer.parseInt(last))
            ? Integer.parseInt(last)
            : 0;
    SignInGate.Running opened = gate.openGate(port, this::ruleOf);
    AtomicFile.write(file, String.valueOf(opened.port()));
    return opened;
  }

  private Optional<SignInGate.Rule> ruleOf(String id) {
    return new Applications(context)
        .find(id)
        .map(
            application -> {
              Access access = application.config().whoMayEnter();
              return new SignInGate.Rule(
                  application.config().name(),
                  access.allow() == Access.Allow.TEAM ? access.leastRole() : null,
                  Optional.ofNullable(access.password())
                      .flatMap(context.secrets()::find)
                      .map(String::strip)
                      .filter(password -> !password.isEmpty())
                      .orElse(null));
            });
  }

  @Override
  public synchronized void close() {
    Optional.ofNullable(running).ifPresent(SignInGate.Running::close);
  }
}
