package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.EnvFile;
import dev.selvedge.apps.store.Code;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has Compose resolve a file, and fixes what could move under the result: its images, and the files
 * that it only reads. Folders that it may write to are its data, and stay where they are.
 */
final class ComposeBuilder {
  static final String SEAL = "compose project";

  /** Stands for the folder of releases, which moves when a home is restored elsewhere. */
  static final String HELD = "/selvedge-releases/";

  private static final Duration TIME_TO_READ = Duration.ofMinutes(2);

  private final CodeBuilder builder;
  private final AppConfig config;
  private final boolean preview;
  private final ContainerEngine engine;
  private final String project;
  private final Path file;
  private final Path folder;
  private final Map<String, String> trees = new TreeMap<>();
  private final Set<Path> data = new HashSet<>();

  ComposeBuilder(CodeBuilder builder, AppConfig config, boolean preview) {
    this.builder = builder;
    this.config = config;
    this.preview = preview;
    engine = ContainerEngine.require(builder.context());
    project = builder.location().storage();
    file = builder.resolve(requireNonNull(config.compose()));
    folder = requireNonNull(file.getParent());
  }

  Code take(Function<String, Optional<Code>> known) {
    if (!Files.isRegularFile(file)) {
      throw ToolError.notFound(
          "There is no file "
              + file
              + ". Apply the application from where its Compose file now is.");
    }
    ObjectNode stack =
        Json.bind(
            Yaml.parse(compose("read " + file, TIME_TO_READ, "config"), file.toString()).tree(),
            ObjectNode.class);
    stack.remove(List.of("x-selvedge", "name", "include", "version"));
    Map<String, ObjectNode> services = new TreeMap<>();
    stack
        .path("services")
        .forEachEntry((name, service) -> services.put(name, checked(name, service, stack)));
    if (services.isEmpty()) {
      throw ToolError.invalid(file + " has no service to run.");
    }
    services.values().forEach(this::fixMounts);
    services.values().forEach(this::passVariables);
    nameResources(stack);
    Map<String, String> inputs = new TreeMap<>();
    services.forEach(
        (name, service) ->
            inputs.put(
                name,
                service.has("build")
                    ? contextOf(service)
                    : imageOf(service.path("image").asString(""))));
    Optional<ComposeFields.Routed> routed = ComposeFields.choose(services, config);
    String id =
        Texts.head(
            builder
                .context()
                .secrets()
                .fingerprint(SEAL, Json.compact(List.of(stack, inputs, routed.toString()))),
            CodeBuilder.ID_LENGTH);
    return known
        .apply(id)
        .orElseGet(
            () -> {
              Map<String, String> images = new TreeMap<>();
              if (!preview) {
                services.forEach(
                    (name, service) ->
                        images.put(
                            name,
                            engine.hold(
                                project,
                                service.has("build")
                                    ? build(name, service)
                                    : requireNonNull(inputs.get(name)))));
                services.forEach(
                    (name, service) ->
                        service
                            .put("image", images.get(name))
                            .remove(List.of("build", "pull_policy", "profiles", "extends")));
                services.forEach((name, service) -> keepUnnamedVolumes(stack, name, service));
              }
              return new Code(
                  id,
                  id,
                  folder.toString(),
                  trees,
                  images,
                  new Code.Stack(
                      builder.context().secrets().seal(SEAL, Json.compact(stack)),
                      routed.map(ComposeFields.Routed::service).orElse(null),
                      routed.map(ComposeFields.Routed::port).orElse(null)));
            });
  }

  /** podman-compose lets these through, and fails on them only as it starts. */
  private static ObjectNode checked(String name, JsonNode service, ObjectNode stack) {
    if (!service.has("image") && !service.has("build")) {
      throw ToolError.invalid("The service " + name + " needs an image or a build.");
    }
    service
        .path("depends_on")
        .forEachEntry(
            (other, how) -> {
              if (!stack.path("services").has(other) && how.path("required").asBoolean(true)) {
                throw ToolError.invalid(
                    "The service "
                        + name
                        + " depends on "
                        + other
                        + ", which the file does not have, or has only in a profile that is off.");
              }
            });
    return (ObjectNode) service;
  }

  /** Compose merges an override file only when it is given no file at all. */
  private String compose(String doing, Duration timeout, String... arguments) {
    Path override =
        file.resolveSibling(
            String.valueOf(file.getFileName())
                .replaceFirst("^((?:docker-)?compose)(\\.ya?ml)$", "$1.override$2"));
    Stream<String> more =
        !override.equals(file) && Files.exists(override)
            ? Stream.of("-f", override.toString())
            : Stream.empty();
    return Programs.require(
        doing,
        engine
            .compose(
                project, file, Stream.concat(more, Stream.of(arguments)).toArray(String[]::new))
            .variables(builder.context().environment().variables())
            .variables(builder.applications().variablesOf(config)),
        timeout,
        builder.progress(),
        builder.mask(config)::apply);
  }

  private String imageOf(String image) {
    return preview ? engine.idOf(image).orElse("") : engine.fetch(image, builder.progress());
  }

  private String contextOf(ObjectNode service) {
    String context = service.path("build").asString(service.at("/build/context").asString("."));
    Path root = resolve(context);
    return Files.isDirectory(root)
        ? FileTree.of(
                root,
                path ->
                    Path.of(path).endsWith(".git")
                        || data.contains(root.resolve(path))
                        || root.resolve(path).equals(file),
                Sha256::of,
                builder.progress())
            .sha256()
        : UUID.randomUUID()
            .toString(); // Only a build can tell whether a remote context has changed.
  }

  private String build(String name, ObjectNode service) {
    builder.progress().report("Building " + name, 0, 0);
    compose("build " + name + ", so nothing was deployed", ContainerEngine.LONG, "build", name);
    String image = service.path("image").asString(project + (engine.isPodman() ? "_" : "-") + name);
    return engine
        .idOf(image)
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "Compose built "
                        + name
                        + ", but there is no image "
                        + image
                        + ". Give the service an image name."));
  }

  /**
   * podman-compose looks up a variable that has no value only as it starts, when the release is far
   * from its .env.
   */
  private void passVariables(ObjectNode service) {
    if (service.path("environment") instanceof ObjectNode variables
        && variables.valueStream().anyMatch(JsonNode::isNull)) {
      Map<String, String> known = new HashMap<>(EnvFile.read(folder.resolve(".env")));
      known.putAll(builder.context().environment().variables());
      known.putAll(builder.applications().variablesOf(config));
      List.copyOf(variables.propertyNames()).stream()
          .filter(
              name -> engine.isPodman() && variables.path(name).isNull() && known.containsKey(name))
          .forEach(name -> variables.put(name, known.get(name)));
    }
  }

  /**
   * Docker hands a volume with no name on to the container's successor. Podman would lose one that
   * only the image declares, so there each gets the name that podman-compose gives to the others.
   */
  private void keepUnnamedVolumes(ObjectNode stack, String name, ObjectNode service) {
    List<JsonNode> given = new ArrayList<>(service.path("volumes").valueStream().toList());
    Set<String> mounted =
        Stream.concat(
                given.stream().map(ComposeFields::targetOf),
                (service.path("tmpfs").isArray()
                        ? service.path("tmpfs").valueStream()
                        : Stream.of(service.path("tmpfs")))
                    .map(each -> each.asString("").replaceFirst(":.*", "")))
            .map(path -> Path.of(path).toString())
            .collect(Collectors.toSet());
    engine.volumesOf(service.path("image").asString()).stream()
        .filter(path -> !mounted.contains(path) && !service.has("volumes_from"))
        .forEach(path -> given.add(Json.tree(path)));
    if (given.isEmpty()) {
      return;
    }
    ArrayNode mounts = service.putArray("volumes");
    for (JsonNode mount : given) {
      if (engine.isPodman() && ComposeFields.isUnnamedVolume(mount)) {
        String path = ComposeFields.targetOf(mount);
        String volume = name + Volumes.nameFor(path);
        stack
            .withObjectProperty("volumes")
            .putObject(volume)
            .put("name", project + "_" + name + "_" + Sha256.of(path));
        mounts.add(volume + ":" + path);
      } else {
        mounts.add(mount);
      }
    }
  }

  private void fixMounts(ObjectNode service) {
    for (int i = 0; i < service.path("volumes").size(); i++) {
      ArrayNode mounts = service.withArrayProperty("volumes");
      if (mounts.path(i) instanceof ObjectNode mount
          && mount.path("type").asString("").equals("bind")) {
        mount.put(
            "source",
            place(mount.path("source").asString(""), mount.path("read_only").asBoolean(false)));
      } else if (mounts.path(i).asString("").matches("[./~][^:]*:.+")) {
        String[] parts = mounts.path(i).asString().split(":", 2);
        mounts.set(i, place(parts[0], parts[1].matches(".+:(.+,)?ro(,.+)?")) + ":" + parts[1]);
      }
    }
    if (service.has("env_file")) {
      JsonNode given = service.path("env_file");
      ArrayNode files = service.putArray("env_file");
      for (JsonNode each : given.isArray() ? given : List.of(given)) {
        String path = each.path("path").asString(each.asString(""));
        if (Files.exists(resolve(path))) {
          files.add(place(path, true));
        } else if (each.path("required").asBoolean(true)) {
          throw ToolError.notFound(
              "There is no env_file " + resolve(path) + ". Write it, or take it out.");
        }
      }
    }
  }

  /** Where the release has what the file names. What lies outside the project is the machine's. */
  private String place(String typed, boolean onlyRead) {
    Path path = resolve(typed);
    if (!onlyRead
        || !path.startsWith(folder)
        || !(Files.isDirectory(path) || Files.isRegularFile(path))) {
      data.add(path);
      return path.toString();
    }
    boolean isFile = Files.isRegularFile(path);
    String name = String.valueOf(path.getFileName());
    CodeStore store = CodeStore.of(builder.context(), project);
    FileTree tree =
        FileTree.of(
            isFile ? requireNonNull(path.getParent()) : path,
            each -> isFile ? !each.equals(name) : Path.of(each).endsWith(".git"),
            preview ? Sha256::of : store::put,
            builder.progress());
    String copy = Texts.head(tree.sha256(), CodeBuilder.ID_LENGTH);
    trees.put(copy, preview ? tree.sha256() : store.put(tree));
    Path held = Path.of(HELD, copy);
    return (isFile ? held.resolve(name) : held).toString();
  }

  /** Compose's usual names, written out, so that a second project can share them. */
  private void nameResources(ObjectNode stack) {
    for (String kind : List.of("secrets", "configs")) {
      stack
          .path(kind)
          .forEach(
              each -> {
                if (each instanceof ObjectNode resource && resource.has("file")) {
                  resource.put("file", place(resource.path("file").asString(), true));
                }
              });
    }
    if (stack
            .path("services")
            .valueStream()
            .anyMatch(service -> service.path("networks").isEmpty() && !service.has("network_mode"))
        && !stack.path("networks").has("default")) {
      stack.withObjectProperty("networks").putObject("default");
    }
    for (String kind : List.of("volumes", "networks")) {
      for (String name : List.copyOf(stack.path(kind).propertyNames())) {
        ObjectNode resource = stack.withObjectProperty(kind).withObjectProperty(name);
        resource.put(
            "name",
            resource
                .path("name")
                .asString(
                    resource.path("external").asBoolean(false) ? name : project + "_" + name));
      }
    }
  }

  private Path resolve(String typed) {
    return typed.startsWith("~") ? builder.resolve(typed) : folder.resolve(typed).normalize();
  }
}
