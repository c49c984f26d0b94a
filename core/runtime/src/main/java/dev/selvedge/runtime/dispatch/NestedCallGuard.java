package dev.selvedge.runtime.dispatch;

import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** A caller's own guards, for the calls that a tool makes on its behalf, however deep. */
@FunctionalInterface
public interface NestedCallGuard {
  NestedCallGuard NONE = (_, _, call) -> call.get();

  /** Makes the call by asking {@code call} for its result, or refuses it with a failure. */
  Result accompany(String tool, JsonNode arguments, Supplier<Result> call);
}
