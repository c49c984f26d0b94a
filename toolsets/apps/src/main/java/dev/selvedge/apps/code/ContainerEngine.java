package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.process.Subprocess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Podman or Docker, and the Compose that goes with it. */
public record ContainerEngine(Path program, Map<String, String> variables) {
  public static final Setting<String> SETTING =
      new Setting<>(
          "apps.engine",
          String.class,
          "",
          "podman or docker; by default the first of them on the PATH");

  static final Duration LONG = Duration.ofMinutes(30);
  private static final Duration SHORT = Duration.ofMinutes(1);

  /** What the engine's own client needs; none of it reaches a container. */
  private static final Pattern ITS_OWN =
      Pattern.compile("PATH|HOME|USER|TMPDIR|REGISTRY_AUTH_FILE|(XDG|DOCKER|CONTAINERS?|DBUS)_.*");

  public static Optional<ContainerEngine> find(ToolsetContext context) {
    Map<String, String> own = new TreeMap<>(context.environment().variables());
    own.keySet().removeIf(ITS_OWN.asMatchPredicate().negate());
    own.put("PATH", Programs.path(context.environment()));
    String chosen = context.setting(SETTING);
    return (chosen.isEmpty() ? Stream.of("podman", "docker") : Stream.of(chosen))
        .flatMap(name -> Programs.locate(name, context.environment()).stream())
        .findFirst()
        .map(program -> new ContainerEngine(program, own));
  }

  public static ContainerEngine require(ToolsetContext context) {
    return find(context)
        .orElseThrow(
            () ->
                new ToolError(
                    ErrorCode.UNAVAILABLE,
                    "Containers need podman or docker on the PATH. Install one."));
  }

  public boolean isPodman() {
    return String.valueOf(program.getFileName()).startsWith("podman");
  }

  public Subprocess command(String... arguments) {
    return Subprocess.of(program.toString()).arguments(List.of(arguments)).variables(variables);
  }

  public Subprocess compose(String project, Path file, String... arguments) {
    Path folder = requireNonNull(file.getParent());
    Subprocess compose =
        isPodman()
            ? Subprocess.of(
                    Programs.locate("podman-compose", requireNonNull(variables.get("PATH")), folder)
                        .orElseThrow(
                            () ->
                                new ToolError(
                                    ErrorCode.UNAVAILABLE,
                                    "A Compose file needs podman-compose on the PATH. Install it,"
                                        + " or set apps.engine to docker."))
                        .toString(),
                    "--in-pod=false")
                .variables(variables)
            : command("compose");
    return compose
        .in(folder)
        .arguments(List.of("-p", project, "-f", file.toString()))
        .arguments(List.of(arguments));
  }

  /** Empty if it fails. */
  public Optional<String> ask(String... arguments) {
    Subprocess.Result result = Programs.finish(command(arguments), SHORT, Progress.NONE);
    return Optional.of(result.text().strip()).filter(_ -> result.succeeded());
  }

  public String run(String doing, String... arguments) {
    return Programs.require(doing, command(arguments), LONG, Progress.NONE);
  }

  Optional<String> idOf(String image) {
    return ask("image", "inspect", "--format={{.Id}}", image)
        .map(id -> id.replaceFirst("^sha256:", ""));
  }

  /** The folders in which an image says that it keeps data. */
  public List<String> volumesOf(String image) {
    return Json.parse(
            ask("image", "inspect", "--format={{json .Config.Volumes}}", image).orElse("{}"),
            "The engine's reply")
        .propertyNames()
        .stream()
        .map(path -> Path.of(path).toString())
        .sorted()
        .toList();
  }

  /** Pulls it only if it is not here. */
  String fetch(String image, Progress progress) {
    return idOf(image)
        .or(
            () -> {
              progress.report("Pulling " + image, 0, 0);
              Programs.require("pull " + image, command("pull", "--quiet", image), LONG, progress);
              return idOf(image);
            })
        .orElseThrow(() -> ToolError.notFound("There is no image " + image + ". Check its name."));
  }

  /** Gives an image a tag that names its digest, so that it neither moves nor is pruned. */
  String hold(String storage, String id) {
    String tag = repositoryOf(storage) + ":" + id;
    run("tag the image", "tag", id, tag);
    return tag;
  }

  static String repositoryOf(String storage) {
    return "localhost/selvedge/" + storage;
  }

  @Override
  public String toString() {
    return program.toString();
  }
}
