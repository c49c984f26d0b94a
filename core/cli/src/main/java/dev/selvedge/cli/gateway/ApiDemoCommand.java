package dev.selvedge.cli.gateway;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.demo.Simulator;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Option;

/** Runs the simulated Orchestrator until it is stopped, entered as an API like any other. */
public final class ApiDemoCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "api demo",
          "Run a simulated EdgeConnect Orchestrator to try things on.",
          ApiDemoCommand::new,
          "api demo");

  private static final String NAME = "edgeconnect-demo";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The loopback port; any free one by default")
  private int port;

  private final Invocation invocation;

  private ApiDemoCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    try (Simulator simulator =
        new Simulator(Math.clamp(port, 0, 65_535), invocation.core().environment().clock())) {
      invocation.call("set_secret", Json.object().put("name", NAME).put("value", simulator.key()));
      invocation.run(
          "add_api",
          Json.object()
              .put("name", NAME)
              .put("kind", "edgeconnect")
              .put("url", simulator.url())
              .put("secret", NAME)
              .put("tls_sha256", simulator.fingerprint())
              .put("writes", true));
      if (!invocation.printer().json()) {
        invocation
            .terminal()
            .show(
                new View()
                    .blank()
                    .line(
                        Tone.STRONG.of(
                            "The simulator runs until you press Ctrl-C. In another terminal:"))
                    .hint(
                        "Search",
                        "selvedge api find which appliances are unreachable --api " + NAME)
                    .hint("Read", "selvedge api get /appliance --api " + NAME)
                    .hint("Report", "selvedge report run --report availability --api " + NAME)
                    .hint("Afterwards", "selvedge api remove " + NAME));
      }
      new CountDownLatch(1).await();
    }
    return 0;
  }
}
