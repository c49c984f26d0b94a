package dev.selvedge.apps.config;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An application as its owner describes it. */
public record AppConfig(
    @Doc("Its name: letters, digits, '.', '_' and '-'") String name,
    @Doc("What it is for") @Range(max = 1_000) @Nullable String description,
    @Doc("Labels to list it by") @Range(max = 50) List<String> tags,
    @Doc("The program and its arguments, run without a shell") @Range(max = 500)
        List<String> command,
    @Doc("A container image to run; command then overrides the image's own") @Nullable String image,
    @Doc("Where the command runs; by default, the folder of the file that it was created from")
        @Alias({"workingDir", "workdir"})
        @Nullable String workingDir,
    @Doc("A Compose file to run, in place of a command or image") @Range(min = 1, max = 4_096)
        @Nullable String compose,
    @Doc(
            "The Compose service that is checked and routed to; by default the one that publishes a"
                + " port")
        @Range(min = 1, max = 200)
        @Nullable String service,
    @Doc("A folder to serve as a site, in place of a command or image; also written static")
        @Alias("static")
        @Range(min = 1, max = 4_096)
        @Nullable String staticFolder,
    @Doc("The code that each release holds; by default the folder of its file")
        @Nullable Source source,
    @Doc("A command that prepares each new version of the code, such as [npm, ci]")
        @Range(max = 500)
        List<String> build,
    @Doc("Folders of data that outlive releases: a name, and its path in the code or the container")
        @Range(max = 100)
        Map<String, String> volumes,
    @Doc("Environment variables, whose values are never shown again") @Range(max = 500)
        Map<String, String> env,
    @Doc("Environment variables to fill from secrets, each with the secret's name")
        @Range(max = 500)
        Map<String, String> secrets,
    @Doc("The port that it listens on, given to it as PORT") @Range(min = 1, max = 65_535)
        @Nullable Integer port,
    @Doc("Host names to route to it through Caddy") @Range(max = 100) List<String> hostnames,
    @Doc("Who may reach its hostnames; by default everyone") @Nullable Access access,
    @Doc(
            "Whether a new copy may start beside the old, so that no request is dropped; true by"
                + " default")
        @Nullable Boolean overlap,
    @Doc("How to tell that it works") @Nullable Health health,
    @Doc("When to start it again after it exits; always by default") @Nullable Restart restart,
    @Doc("Seconds that it gets to stop before it is killed; 10 by default")
        @Alias("stopTimeout")
        @Range(min = 0, max = 300)
        @Nullable Integer stopTimeout,
    @Doc("What it needs; enforced for images, and used by Nomad to place it")
        @Nullable Resources resources,
    @Doc("How many copies to run; 1 by default") @Range(min = 0, max = 100)
        @Nullable Integer replicas,
    @Doc("The only devices that may run it") @Range(max = 1_000) List<String> devices,
    @Doc("What runs it; local by default. It cannot be changed later") @Nullable RunsOn runtime) {
  /** Stands in for every environment value that is shown. */
  public static final String HIDDEN = "<hidden>";

  private static final Pattern NAME = Pattern.compile("(?!\\d+$)[A-Za-z0-9][\\w.-]{0,62}");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w{0,127}");
  private static final Pattern HOSTNAME =
      Pattern.compile("(?i)(?:\\*\\.)?[a-z0-9][a-z0-9.-]{0,252}");

  /** Also for a workload whose application is gone. */
  public static final Duration USUAL_TIME_TO_STOP = Duration.ofSeconds(10);

  private static final int MAX_TEXT = 100_000;

  /** With a path, a GET of it must succeed. Without, the port must accept a connection. */
  public record Health(
      @Doc("A path to GET, such as /healthz") @Nullable String path,
      @Doc("Seconds that a release gets to become healthy; 30 by default")
          @Alias("startSeconds")
          @Range(min = 1, max = 3_600)
          @Nullable Integer startSeconds) {}

  /** Where its code comes from. */
  public record Source(
      @Doc("A folder, or one within the repository") @Range(max = 4_096) @Nullable String path,
      @Doc("A git repository; with only a ref, the one around its file") @Range(max = 2_000)
          @Nullable String git,
      @Doc("A branch, tag or commit") @Range(max = 255) @Nullable String ref,
      @Doc("Patterns of files to leave out, such as *.log") @Range(max = 200) List<String> exclude,
      @Doc("Run in its own folder, with no snapshot and so no code to roll back to")
          @Nullable Boolean inPlace) {
    public Source {
      require(
          git == null || (!git.startsWith("-") && !git.matches("(?is)https?://[^/]*@.*|\\w+::.*")),
          "source.git",
          "must be a repository's URL or path, with no password. Git's own credentials apply");
      require(
          ref == null || ref.matches("[^-+\\s:][^\\s:]*"),
          "source.ref",
          "is no branch, tag or commit");
      require(
          !Boolean.TRUE.equals(inPlace)
              || (path == null && git == null && ref == null && exclude.isEmpty()),
          "source.in_place",
          "goes with no other field. working_dir says where it runs");
    }

    public boolean isGit() {
      return git != null || ref != null;
    }
  }

  /** What a copy needs. */
  public record Resources(
      @Doc("Processor time, in MHz") @Range(min = 1, max = 1_000_000) @Nullable Integer cpuMhz,
      @Doc("Memory, in MiB") @Range(min = 10, max = 10_000_000) @Nullable Integer memoryMb) {}

  /** When a workload that has exited is started again. */
  public enum Restart {
    ALWAYS,
    ON_FAILURE,
    NEVER
  }

  /** What runs an application. */
  public enum RunsOn {
    LOCAL,
    NOMAD
  }

  public AppConfig {
    require(
        NAME.matcher(name).matches(),
        "name",
        "must have up to 63 letters, digits, '.', '_' and '-', and not be a number");
    require(
        !command.isEmpty() || image != null || compose != null || staticFolder != null,
        "command",
        "is required, unless there is an image, a compose file or a static folder. Write it as a"
            + " list, such as [python3, server.py]");
    require(
        Stream.of(!command.isEmpty() || image != null, compose != null, staticFolder != null)
                .filter(given -> given)
                .count()
            == 1,
        compose != null ? "compose" : "static",
        "takes the place of a command or image. Keep one of them");
    require(
        runtime != RunsOn.NOMAD
            || (compose == null && staticFolder == null && (image == null || volumes.isEmpty())),
        "runtime",
        "must be local for a compose file, a static folder, or an image with volumes");
    require(
        image == null || (source == null && build.isEmpty()),
        source != null ? "source" : "build",
        "is for a command. To build an image, use a compose file");
    require(
        compose == null
            || (source == null
                && build.isEmpty()
                && volumes.isEmpty()
                && workingDir == null
                && resources == null
                && requireNonNullElse(replicas, 1) <= 1),
        "compose",
        "says for itself what is built, mounted and reserved. Move source, build, volumes,"
            + " working_dir, resources and replicas there");
    require(service == null || compose != null, "service", "needs a compose file");
    require(
        build.isEmpty() || source == null || !Boolean.TRUE.equals(source.inPlace()),
        "build",
        "runs in a snapshot, so it cannot go with source.in_place");
    volumes.forEach(
        (volume, path) -> {
          require(
              volume.matches("[a-z0-9][a-z0-9_-]{0,62}"),
              "volumes." + volume,
              "must be named with lower-case letters, digits, '_' and '-'");
          require(
              path.matches("[^\\p{Cntrl}:,]{1,500}")
                  && path.startsWith("/") == (image != null)
                  && !Path.of(path).normalize().toString().matches("/?|\\.\\.(/.*)?"),
              "volumes." + volume,
              image != null
                  ? "must be a folder in the container, such as /data"
                  : "must be a folder within the code, such as ./data");
        });
    require(
        runtime != RunsOn.NOMAD || volumes.isEmpty() || devices.size() == 1,
        "volumes",
        "lie on one machine, so name exactly one under devices");
    require(
        access == null || access.allow() != Access.Allow.PASSWORD || access.password() != null,
        "access.password",
        "must name the secret that holds it");
    boolean listens = port != null || compose != null || staticFolder != null;
    require(
        image == null || image.matches("[A-Za-z0-9][!-~]{0,500}"),
        "image",
        "is not the name of an image");
    require(
        health == null
            || health.path() == null
            || (listens && health.path().matches("/[\\w./~?&=:,@+-]{0,500}")),
        "health.path",
        "must start with '/', hold no spaces, and have a port to go with it");
    require(hostnames.isEmpty() || listens, "hostnames", "need a port to be routed to");
    require(
        port == null || runtime == RunsOn.NOMAD || port + requireNonNullElse(replicas, 1) <= 65_536,
        "port",
        "leaves no room for the replicas, which take the ports after it");
    hostnames.forEach(
        hostname ->
            require(
                HOSTNAME.matcher(hostname).matches(),
                "hostnames",
                "must be bare names such as app.example.com"));
    for (Map.Entry<String, Map<String, String>> variables :
        Map.of("env", env, "secrets", secrets).entrySet()) {
      variables
          .getValue()
          .keySet()
          .forEach(
              variable ->
                  require(
                      VARIABLE.matcher(variable).matches(),
                      variables.getKey(),
                      "has a name that no variable can have. Use letters, digits and '_'"));
    }
    secrets.forEach(
        (variable, secret) ->
            require(
                secret.matches("\\w[\\w.-]{0,127}"),
                "secrets." + variable,
                "must be the name of a secret from `selvedge secret set`"));
    secrets.keySet().stream()
        .filter(env::containsKey)
        .forEach(variable -> require(false, "secrets." + variable, "is also under env. Keep one"));
    require(
        Stream.of(
                command.stream(),
                build.stream(),
                env.values().stream(),
                Stream.ofNullable(workingDir))
            .flatMap(texts -> texts)
            .allMatch(text -> text.indexOf('\0') < 0 && text.length() <= MAX_TEXT),
        "command",
        "and env cannot hold a zero character, or a value over "
            + Units.number(MAX_TEXT)
            + " characters");
  }

  static void require(boolean holds, String field, String otherwise) {
    if (!holds) {
      throw ToolError.invalid("'" + field + "' " + otherwise + ".")
          .withDetails(new Binder.Misfit(field));
    }
  }

  public static AppConfig of(JsonNode tree) {
    require(
        !tree.path("command").asString("").strip().contains(" "),
        "command",
        "must be a list, such as [python3, server.py]. For a shell line, write [sh, -c, \"...\"]");
    ObjectNode whole = Json.bind(tree, ObjectNode.class).deepCopy();
    expandShorthands(whole);
    return Json.bind(whole, AppConfig.class);
  }

  /** People write a single value for the usual field of {@code source} and {@code access}. */
  public static void expandShorthands(ObjectNode tree) {
    if (tree.path("source").isString()) {
      String typed = tree.path("source").asString();
      tree.putObject("source").put(typed.matches(".+://.+|[^/]+@[^/]+:.+") ? "git" : "path", typed);
    }
    if (tree.path("access").isString()) {
      String typed = tree.path("access").asString();
      tree.putObject("access").put("allow", typed);
    }
    if (tree.path("build").isString()) {
      tree.set("build", Json.tree(List.of("sh", "-c", tree.path("build").asString())));
    }
  }

  /** The document with its real values, less what is empty. */
  public ObjectNode tree() {
    return ((ObjectNode) Json.tree(this)).removeIf(value -> value.isContainer() && value.isEmpty());
  }

  /** The same with {@code values} for its environment. */
  public AppConfig withEnv(Map<String, String> values) {
    return new AppConfig(
        name,
        description,
        tags,
        command,
        image,
        workingDir,
        compose,
        service,
        staticFolder,
        source,
        build,
        volumes,
        values,
        secrets,
        port,
        hostnames,
        access,
        overlap,
        health,
        restart,
        stopTimeout,
        resources,
        replicas,
        devices,
        runtime);
  }

  /** An earlier document as a rollback takes it: its data stays mounted, and nobody new gets in. */
  public AppConfig keeping(AppConfig current, boolean keepAccess) {
    ObjectNode tree = tree();
    if ((image == null) == (current.image == null) && compose == null) {
      current.volumes.forEach(tree.withObjectProperty("volumes")::put);
    }
    if (keepAccess && whoMayEnter().admitsMoreThan(current.whoMayEnter())) {
      tree.set("access", Json.tree(current.whoMayEnter()));
    }
    return of(tree);
  }

  /** Whether its static folder is all the code that it needs, and not one folder within that. */
  public boolean isOnlyASite() {
    return staticFolder != null && source == null && build.isEmpty();
  }

  public Access whoMayEnter() {
    return requireNonNullElse(access, Access.PUBLIC);
  }

  public AppConfig hidden() {
    Map<String, String> names = new LinkedHashMap<>(env);
    names.replaceAll((_, _) -> HIDDEN);
    return withEnv(names);
  }

  public int copies() {
    return requireNonNullElse(replicas, 1);
  }

  public RunsOn runsOn() {
    return requireNonNullElse(runtime, RunsOn.LOCAL);
  }

  public Duration timeToStop() {
    return stopTimeout == null ? USUAL_TIME_TO_STOP : Duration.ofSeconds(stopTimeout);
  }

  public Duration timeToStart() {
    return Duration.ofSeconds(health == null ? 30 : requireNonNullElse(health.startSeconds(), 30));
  }

  public boolean restartsAfter(int exitStatus) {
    return restart != Restart.NEVER && (exitStatus != 0 || restart != Restart.ON_FAILURE);
  }
}
