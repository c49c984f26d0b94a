package dev.selvedge.apps.store;

import dev.selvedge.api.Role;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.config.ImpactClassifier;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a release runs.
 *
 * @param id a hash of all that it was made from
 * @param label says in a few words what it is
 * @param origin the folder that it was taken from, if it was
 * @param trees the hash of each folder's list of files, by the folder's name
 * @param images the tag that holds each image, by service; a lone image has the empty name
 * @param stack the Compose file as it is run
 */
public record Code(
    String id,
    String label,
    @Nullable String origin,
    Map<String, String> trees,
    Map<String, String> images,
    @Nullable Stack stack) {
  /**
   * A Compose project.
   *
   * @param sealed its file, which holds its variables
   * @param service the one to check and route to, and its {@code port} within the container
   */
  public record Stack(String sealed, @Nullable String service, @Nullable Integer port) {}

  /** The name of the folder that a command runs in, or a site is served from. */
  public Optional<String> folder() {
    return Optional.of(id).filter(trees::containsKey);
  }

  public static boolean isSnapshot(@Nullable Code code) {
    return code != null && code.folder().isPresent();
  }

  /** Adds the change from one to the other, if they differ, to the changes of a document. */
  public static List<AppConfigChange> withChange(
      List<AppConfigChange> changes, @Nullable Code before, @Nullable Code after) {
    if (Objects.equals(before == null ? null : before.id, after == null ? null : after.id)) {
      return changes;
    }
    AppConfigChange change =
        new AppConfigChange(
            ImpactClassifier.CODE,
            AppConfigChange.Impact.RESTART,
            Role.OPERATOR,
            before == null ? null : Json.tree(before.label),
            after == null ? null : Json.tree(after.label));
    return Stream.concat(changes.stream(), Stream.of(change)).toList();
  }
}
