package dev.selvedge.plugins.manage;

import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;

/** What the operator's tools have in common. */
final class Operator {
  private Operator() {}

  static <I, O> Tool.Builder<I, O> tool(
      String name, Class<I> input, Class<O> output, Effect effect) {
    return Tool.named(name, input, output)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS);
  }
}
