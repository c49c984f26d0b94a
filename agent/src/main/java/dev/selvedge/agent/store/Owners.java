package dev.selvedge.agent.store;

import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;

/** Starts the declaration of a tool that only the home's owner uses, on this machine. */
public final class Owners {
  private Owners() {}

  public static <I, O> Tool.Builder<I, O> tool(
      String name, Class<I> input, Class<O> output, Effect effect) {
    return Tool.named(name, input, output)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS);
  }
}
