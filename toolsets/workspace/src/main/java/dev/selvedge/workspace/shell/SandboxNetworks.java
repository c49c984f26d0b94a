package dev.selvedge.workspace.shell;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.workspace.access.ProgramFinder;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.network.HostApprovals;
import dev.selvedge.workspace.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The network of each workspace, which is made for its first sandboxed command. */
public final class SandboxNetworks {
  private final ToolsetContext context;
  private final Map<Workspace, HostApprovals> approvals = new ConcurrentHashMap<>();
  private final Map<Workspace, Optional<SandboxNetwork>> networks = new HashMap<>();

  public SandboxNetworks(ToolsetContext context) {
    this.context = context;
  }

  HostApprovals approvalsOf(Workspace workspace) {
    return approvals.computeIfAbsent(workspace, _ -> new HostApprovals(context));
  }

  /** Whether a network can be expected here, without starting one. */
  boolean isPossible(Workspace workspace, Sandbox sandbox) {
    return sandbox instanceof Bubblewrap && nsenter(workspace).isPresent();
  }

  /** Empty where each command must do with a loopback of its own. */
  synchronized Optional<SandboxNetwork> of(Workspace workspace, Sandbox sandbox) {
    Optional<SandboxNetwork> network = networks.get(workspace);
    if (network == null || network.filter(made -> !made.isAlive()).isPresent()) {
      Optional.ofNullable(network).flatMap(ended -> ended).ifPresent(SandboxNetwork::close);
      network =
          sandbox instanceof Bubblewrap bubblewrap
              ? nsenter(workspace).flatMap(nsenter -> start(workspace, bubblewrap, nsenter))
              : Optional.empty();
      networks.put(workspace, network);
    }
    return network;
  }

  public synchronized void close(Workspace workspace) {
    Optional.ofNullable(networks.remove(workspace))
        .flatMap(made -> made)
        .ifPresent(SandboxNetwork::close);
    approvals.remove(workspace);
  }

  private Optional<Path> nsenter(Workspace workspace) {
    return ProgramFinder.find(context.environment(), "nsenter", workspace.root());
  }

  private Optional<SandboxNetwork> start(Workspace workspace, Bubblewrap bubblewrap, Path nsenter) {
    try {
      SandboxNetwork network =
          SandboxNetwork.start(
              bubblewrap.program(), nsenter, approvalsOf(workspace), context.environment());
      if (Subprocess.of(network.enter())
          .arguments(bubblewrap.trial())
          .run(Duration.ofSeconds(20), Progress.NONE)
          .succeeded()) {
        return Optional.of(network);
      }
      network.close();
      return Optional.empty();
    } catch (IOException _) {
      // The model is told when a command fails for want of a network.
      return Optional.empty();
    }
  }
}
