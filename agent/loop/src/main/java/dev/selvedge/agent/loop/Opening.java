package dev.selvedge.agent.loop;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Person;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a conversation is to be held.
 *
 * @param platform {@code cli}, {@code acp}, or the name of a channel
 * @param person who is asked for approval; {@link Person#ABSENT} refuses
 * @param resume the id of a stored conversation to go on with
 * @param chat see {@link dev.selvedge.api.agent.Companion.Scene#chat}
 */
public record Opening(
    String platform,
    Path folder,
    Person person,
    @Nullable String model,
    @Nullable String resume,
    Leave leave,
    String chat) {
  /** A conversation of the home's owner. */
  public Opening(
      String platform,
      Path folder,
      Person person,
      @Nullable String model,
      @Nullable String resume,
      Leave leave) {
    this(platform, folder, person, model, resume, leave, "");
  }

  /**
   * What the person has allowed beforehand. What is null is left to the settings.
   *
   * @param agreesToAll whether every approval counts as given
   * @param toolsets the only ones that the model may use; empty means all
   * @param withheld tools that it may not use
   */
  public record Leave(
      boolean agreesToAll,
      boolean allowWrite,
      List<String> toolsets,
      Set<String> withheld,
      @Nullable Boolean worktree,
      @Nullable String sandbox,
      @Nullable Integer maxIterations,
      @Nullable Double maxSpend) {
    public static final Leave USUAL =
        new Leave(false, false, List.of(), Set.of(), null, null, null, null);

    /** The same, with these tools or toolsets withheld as well. */
    public Leave without(Set<String> tools) {
      Set<String> all = Stream.concat(withheld.stream(), tools.stream()).collect(toSet());
      return new Leave(
          agreesToAll, allowWrite, toolsets, all, worktree, sandbox, maxIterations, maxSpend);
    }

    public Leave withoutWorktree() {
      return new Leave(
          agreesToAll, allowWrite, toolsets, withheld, false, sandbox, maxIterations, maxSpend);
    }

    /** The same for a sub-agent, which works in its parent's workspace. */
    Leave narrowedTo(List<String> fewerToolsets, int iterations) {
      return new Leave(
          agreesToAll,
          allowWrite,
          fewerToolsets,
          withheld,
          worktree,
          sandbox,
          iterations,
          maxSpend);
    }
  }

  public Opening resuming(@Nullable String id) {
    return new Opening(platform, folder, person, model, id, leave, chat);
  }

  /** A new conversation that is held in the same way; a null model is the usual one. */
  public Opening afresh(@Nullable String withModel) {
    return new Opening(platform, folder, person, withModel, null, leave, chat);
  }

  public Opening with(Person other) {
    return new Opening(platform, folder, other, model, resume, leave, chat);
  }
}
