package dev.selvedge.api;

import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.db.Sql;
import dev.selvedge.api.web.Route;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One part of Selvedge. It is built from a {@link ToolsetContext} at every start, so neither its
 * constructor nor its declarations may open a file, a database or a model.
 */
public interface Toolset extends AutoCloseable {
  List<Tool<?, ?>> tools();

  /**
   * Tools that come and go while the program runs; see {@link Tool#discovered}. It is asked at each
   * listing and call, so it should be cheap. One whose name is taken is left out.
   */
  default List<Tool<?, ?>> discoveredTools() {
    return List.of();
  }

  /** Why a tool that this part would discover is not there, for whoever calls it all the same. */
  default Optional<ToolError> whyMissing(String tool) {
    return Optional.empty();
  }

  /** One line of help for each group of commands that the toolset starts, by its words. */
  default Map<String, String> commandGroups() {
    return Map.of();
  }

  /** Tells a model when to use these tools. Hosts cut all toolsets' instructions at 2 KB. */
  default String instructions() {
    return "";
  }

  /** Whether the user has set this part up, so that it is offered without being asked for. */
  default boolean isConfigured() {
    return true;
  }

  default List<Setting<?>> settings() {
    return List.of();
  }

  /** The steps that build the toolset's tables. Append only: the position is the version. */
  default List<Migration> migrations() {
    return List.of();
  }

  /** Skills that ship with this part. */
  default List<BuiltInSkill> builtInSkills() {
    return List.of();
  }

  /** What {@code selvedge doctor} reports for this part. */
  default List<DoctorCheck> checks() {
    return List.of();
  }

  /** The pages and other addresses that this part answers on a server. */
  default List<Route> routes() {
    return List.of();
  }

  /** What a server does for this part on a schedule. It asks again before each round. */
  default List<Job> jobs() {
    return List.of();
  }

  /** What this part adds to the agent's conversations. */
  default List<AgentHook> hooks() {
    return List.of();
  }

  /** The model providers that this part can use, for {@code selvedge version}. */
  default List<String> providers() {
    return List.of();
  }

  /** Loads what first calls would otherwise wait for. Only a server calls this, as it starts. */
  default void prepare() {}

  /**
   * For each table that this part fills by itself, an SQL condition that only a user's rows meet. A
   * home without such rows is unused, and may be restored into unasked.
   */
  default Map<String, String> usersRows() {
    return Map.of();
  }

  /**
   * Folders of data that a backup holds only on request, and that a restore replaces only from one
   * that does.
   */
  default List<Path> dataFolders() {
    return List.of();
  }

  /**
   * Writes into those folders what lies outside the home. Returns the files, which the backup then
   * deletes.
   */
  default List<Path> exportData(Consumer<String> warnings) {
    return List.of();
  }

  /** The name behind a caller's id, if this part gave out that id. */
  default Optional<String> nameOf(String caller) {
    return Optional.empty();
  }

  /** Deletes what this part has stored about a caller, and counts it by kind. */
  default Map<String, Integer> forget(Sql sql, String caller) {
    return Map.of();
  }

  @Override
  default void close() {}
}
