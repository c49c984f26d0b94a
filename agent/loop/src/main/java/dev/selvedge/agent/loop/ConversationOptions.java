package dev.selvedge.agent.loop;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a conversation is to be held.
 *
 * @param platform {@code cli}, {@code acp}, or the name of a channel
 * @param person who is asked for approval; {@link UserPrompter#ABSENT} refuses
 * @param resume the id of a stored conversation to go on with
 * @param chat see {@link dev.selvedge.api.agent.AgentHook.Scene#chat}
 */
public record ConversationOptions(
    String platform,
    Path folder,
    UserPrompter person,
    @Nullable String model,
    @Nullable String resume,
    Limits limits,
    String chat) {
  /** A conversation of the home's owner. */
  public ConversationOptions(
      String platform,
      Path folder,
      UserPrompter person,
      @Nullable String model,
      @Nullable String resume,
      Limits limits) {
    this(platform, folder, person, model, resume, limits, "");
  }

  /**
   * What the person has allowed beforehand. What is null is left to the settings.
   *
   * @param agreesToAll whether every approval counts as given
   * @param toolsets the only ones that the model may use; empty means all
   * @param withheld tools that it may not use
   */
  public record Limits(
      boolean agreesToAll,
      boolean allowWrite,
      List<String> toolsets,
      Set<String> withheld,
      @Nullable Boolean worktree,
      @Nullable String sandbox,
      @Nullable Integer maxIterations,
      @Nullable Double maxSpend,
      WorkspaceTools.@Nullable Mode mode) {
    public static final Limits USUAL =
        new Limits(false, false, List.of(), Set.of(), null, null, null, null, null);

    /** The same, with these tools or toolsets withheld as well. */
    public Limits without(Set<String> tools) {
      Set<String> all = Stream.concat(withheld.stream(), tools.stream()).collect(toSet());
      return new Limits(
          agreesToAll, allowWrite, toolsets, all, worktree, sandbox, maxIterations, maxSpend, mode);
    }

    public Limits withoutWorktree() {
      return new Limits(
          agreesToAll,
          allowWrite,
          toolsets,
          withheld,
          false,
          sandbox,
          maxIterations,
          maxSpend,
          mode);
    }

    /** The same for a sub-agent, which works in its parent's workspace. */
    Limits narrowedTo(List<String> fewerToolsets, int iterations) {
      return new Limits(
          agreesToAll,
          allowWrite,
          fewerToolsets,
          withheld,
          worktree,
          sandbox,
          iterations,
          maxSpend,
          mode);
    }
  }

  public ConversationOptions resuming(@Nullable String id) {
    return new ConversationOptions(platform, folder, person, model, id, limits, chat);
  }

  /** A new conversation that is held in the same way; a null model is the usual one. */
  public ConversationOptions afresh(@Nullable String withModel) {
    return new ConversationOptions(platform, folder, person, withModel, null, limits, chat);
  }

  public ConversationOptions with(UserPrompter other) {
    return new ConversationOptions(platform, folder, other, model, resume, limits, chat);
  }

  public static WorkspaceTools.Mode modeNamed(String typed) {
    return Binder.STRICT
        .bind(Json.object().put("mode", typed), WorkspaceTools.ModeChange.class, "")
        .mode();
  }
}
