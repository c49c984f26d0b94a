package dev.selvedge.api;

/** The server that a thin client sends its calls to. */
public interface TeamServer {
  /** What a thin client does in place of a tool's handler, when sending the input is not all. */
  @FunctionalInterface
  interface Relay<I, O> {
    O relay(I input, Call call, TeamServer server);
  }

  /** Calls one of the server's tools with its input record or a tree, and throws its failure. */
  <O> O call(String tool, Object input, Class<O> output, Call call);

  /** As {@link #call}, for a step of this machine's own work: it fails with a {@link ToolError}. */
  <O> O step(String tool, Object input, Class<O> output, Call call);
}
